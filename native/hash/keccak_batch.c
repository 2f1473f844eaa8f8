#include "keccak_batch.h"

#if WORD_LANES > 1
#define KECCAK_WORD words
#define KECCAK_ROTL words_rotl
#if defined(__AVX512VL__) || defined(__ARM_NEON)
#define STATE_FITS_REGISTERS
#else
#define KECCAK_SETTLE words_settle
#endif
/* Neoverse cores run SHA3 instructions in one pipe, so chi is left to the others. */
#ifdef __ARM_FEATURE_SHA3
#define KECCAK_APART words_settle
#endif
#include "keccak_rounds.h"

NOINLINE void keccak_permute_lanes(words state[25]) {
#ifdef STATE_FITS_REGISTERS
  permute_in_variables(state);
#else
  words other[25], parity[5], *from = state, *to = other;
  column_parities(parity, state);
  for (int round = 0; round < 24; round++) {
    keccak_round(to, from, parity, keccak_round_constants[round]);
    words *written = to;
    to = from;
    from = written;
  }
#endif
}
#else
void keccak_permute_lanes(words state[25]) {
  keccak_permute(state);
}
#endif

void keccak_batch_start(keccak_batch *batch) {
  UNROLL_STATE
  for (size_t i = 0; i < 25; i++) {
    batch->state[i] = (words){0};
  }
  UNROLL
  for (size_t lane = 0; lane < WORD_LANES; lane++) {
    batch->jobs[lane].output_left = 0;
  }
  batch->last_ticket = 0;
}

static NOINLINE void absorb(keccak_job *job, uint64_t *state, size_t stride) {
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

static NOINLINE void step(keccak_batch *batch) {
  keccak_permute_lanes(batch->state);
  for (size_t lane = 0; lane < WORD_LANES; lane++) {
    if (batch->jobs[lane].output_left) {
      advance(&batch->jobs[lane], lane_words(batch, lane), WORD_LANES);
    }
  }
}

/* One state on its own is faster than all lanes, so a lone job leaves the vector. */
static void finish_alone(keccak_batch *batch, size_t lane) {
  uint64_t state[25];
  UNROLL_STATE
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

static NOINLINE void finish_lane(keccak_batch *batch, size_t lane) {
  while (batch->jobs[lane].output_left) {
    if (WORD_LANES > 1 && busy_lanes(batch) == 1) {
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

bool keccak_falls_idle(keccak_batch *batch) {
  free_lane(batch);
  return busy_lanes(batch) == 0;
}

NOINLINE size_t keccak_start_job(keccak_batch *batch, keccak_mode mode, uint8_t *output,
                                 size_t output_length, const uint64_t start[25]) {
  ASSERT(output_length > 0 && output_length % 8 == 0);
  size_t lane = free_lane(batch);
  uint64_t *state = lane_words(batch, lane);
  UNROLL_STATE
  for (size_t i = 0; i < 25; i++) {
    state[i * WORD_LANES] = start[i];
  }
  batch->jobs[lane] = (keccak_job){NULL, 0, output, output_length, mode, ++batch->last_ticket};
  return lane;
}

NOINLINE size_t keccak_submit(keccak_batch *batch, keccak_mode mode, uint8_t *output,
                              size_t output_length, const uint8_t *input, size_t input_length) {
  static const uint64_t zeros[25];
  size_t lane = keccak_start_job(batch, mode, output, output_length, zeros);
  keccak_job *job = &batch->jobs[lane];
  job->input = input;
  job->input_left = input_length;
  absorb(job, lane_words(batch, lane), WORD_LANES);
  return job->ticket;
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
