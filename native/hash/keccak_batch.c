#include "keccak_batch.h"

#if WORD_LANES > 1
#define KECCAK_WORD words
#define KECCAK_ROTL words_rotl
#define KECCAK_SETTLE words_settle
#include "keccak_rounds.h"

NOINLINE void keccak_permute_lanes(words state[25]) {
  words other[25], parity[5], *from = state, *to = other;
  column_parities(parity, state);
  for (int round = 0; round < 24; round++) {
    keccak_round(to, from, parity, keccak_round_constants[round]);
    words *written = to;
    to = from;
    from = written;
  }
}
#else
void keccak_permute_lanes(words state[25]) {
  keccak_permute(state);
}
#endif

static uint64_t *lane_words(keccak_batch *batch, size_t lane) {
  return (uint64_t *)batch->state + lane;
}

void keccak_batch_start(keccak_batch *batch) {
  UNROLL
  for (size_t i = 0; i < 25; i++) {
    batch->state[i] = (words){0};
  }
  UNROLL
  for (size_t lane = 0; lane < WORD_LANES; lane++) {
    batch->jobs[lane].output_left = 0;
  }
  batch->tickets_issued = 0;
}

INLINE void absorb(keccak_job *job, uint64_t *state, size_t stride) {
  size_t rate = keccak_rate(job->mode);
  keccak_absorb_block(state, stride, job->mode, job->input, job->input_left);
  if (job->input_left < rate) {
    job->input = NULL;
  } else {
    job->input += rate;
    job->input_left -= rate;
  }
}

INLINE void squeeze(keccak_job *job, const uint64_t *state, size_t stride) {
  size_t length = smaller(keccak_rate(job->mode), job->output_left);
  uint8_t *output = job->output;
  for (size_t i = 0; i < length / 8; i++) {
    store64(output + 8 * i, state[i * stride]);
  }
  job->output += length;
  job->output_left -= length;
}

/* What a job does between two permutations. */
INLINE void advance(keccak_job *job, uint64_t *state, size_t stride) {
  if (job->input) {
    absorb(job, state, stride);
  } else {
    squeeze(job, state, stride);
  }
}

static NOINLINE void advance_busy(keccak_batch *batch) {
  for (size_t lane = 0; lane < WORD_LANES; lane++) {
    if (batch->jobs[lane].output_left) {
      advance(&batch->jobs[lane], lane_words(batch, lane), WORD_LANES);
    }
  }
}

static void step(keccak_batch *batch) {
  keccak_permute_lanes(batch->state);
  advance_busy(batch);
}

/* Four lanes take 1.4 times as long as one scalar state, so there a lone job leaves the vector. */
#define LONE_JOB_RUNS_SCALAR (WORD_LANES > 2)

static void finish_alone(keccak_batch *batch, size_t lane) {
  uint64_t state[25];
  UNROLL
  for (size_t i = 0; i < 25; i++) {
    state[i] = lane_words(batch, lane)[i * WORD_LANES];
  }
  for (keccak_job *job = &batch->jobs[lane]; job->output_left;) {
    keccak_permute(state);
    advance(job, state, 1);
  }
}

static size_t busy_lanes(const keccak_batch *batch) {
  size_t count = 0;
  UNROLL
  for (size_t lane = 0; lane < WORD_LANES; lane++) {
    count += batch->jobs[lane].output_left != 0;
  }
  return count;
}

static void finish_lane(keccak_batch *batch, size_t lane) {
  while (batch->jobs[lane].output_left) {
    if (LONE_JOB_RUNS_SCALAR && busy_lanes(batch) == 1) {
      finish_alone(batch, lane);
    } else {
      step(batch);
    }
  }
}

static size_t free_lane(keccak_batch *batch) {
  for (;; step(batch)) {
    UNROLL
    for (size_t lane = 0; lane < WORD_LANES; lane++) {
      if (!batch->jobs[lane].output_left) {
        return lane;
      }
    }
  }
}

NOINLINE size_t keccak_submit(keccak_batch *batch, keccak_mode mode, uint8_t *output,
                              size_t output_length, const uint8_t *input, size_t input_length) {
  ASSERT(input && output_length > 0 && output_length % 8 == 0);
  size_t lane = free_lane(batch);
  uint64_t *state = lane_words(batch, lane);
  UNROLL
  for (size_t i = 0; i < 25; i++) {
    state[i * WORD_LANES] = 0;
  }
  keccak_job *job = &batch->jobs[lane];
  *job = (keccak_job){input, input_length, output, output_length, mode, batch->tickets_issued++};
  absorb(job, state, WORD_LANES);
  return job->ticket;
}

/* Puts the common start into the idle lanes, with whole vectors, and leaves the busy ones alone. */
static NOINLINE void restart_lanes(words state[25], const uint64_t start[25], const words *idle) {
  const words mask = *idle;
  UNROLL
  for (size_t i = 0; i < 25; i++) {
    state[i] = (state[i] & ~mask) | (start[i] & mask);
  }
}

void keccak_run_series(keccak_batch *batch, const keccak_series *series, uint8_t *output,
                       const uint16_t *numbers, size_t count) {
  const size_t output_length = series->output_length, number_offset = series->number_offset;
  ASSERT(number_offset % 8 < 7 && output_length % 8 == 0 && output_length <= SHAKE128_RATE);
  uint8_t discarded[SHAKE128_RATE];
  for (size_t next = 0; next < count;) {
    words idle = {0}, number = {0};
    uint8_t *outputs[WORD_LANES];
    UNROLL
    for (size_t lane = 0; lane < WORD_LANES; lane++) {
      bool starts = !batch->jobs[lane].output_left && next < count;
      ((uint64_t *)&idle)[lane] = 0 - (uint64_t)starts;
      ((uint64_t *)&number)[lane] = starts ? numbers[next] : 0;
      outputs[lane] = starts ? output + next++ * output_length : discarded;
    }
    restart_lanes(batch->state, series->start, &idle);
    batch->state[number_offset / 8] ^= number << 8 * (number_offset % 8);
    keccak_permute_lanes(batch->state);
    keccak_copy_lanes(outputs, batch->state, output_length);
    advance_busy(batch);
  }
}

void keccak_wait(keccak_batch *batch, size_t ticket) {
  for (size_t lane = 0; lane < WORD_LANES; lane++) {
    if (batch->jobs[lane].output_left && batch->jobs[lane].ticket == ticket) {
      finish_lane(batch, lane);
    }
  }
}

void keccak_finish(keccak_batch *batch) {
  for (size_t lane = 0; lane < WORD_LANES; lane++) {
    finish_lane(batch, lane);
  }
}
