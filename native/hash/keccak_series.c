#include "keccak_series.h"

#ifdef WIDE_LANES
#define KECCAK_WORD wide_words
#define KECCAK_ROTL(w, count) ((w) << (count) | (w) >> (64 - (count)))
#include "keccak_rounds.h"

static NOINLINE WIDE void permute_wide(wide_words state[25]) {
  permute_in_variables(state);
}

/* Runs up to WIDE_LANES hashes to their end. Spare lanes repeat the last one. */
static NOINLINE WIDE void run_wide(const keccak_series *series, const uint64_t start[25],
                                   uint8_t *output, const uint16_t *numbers, size_t count) {
  const size_t rate = keccak_rate(series->mode), length = series->output_length;
  wide_words state[25] __attribute__((aligned(64))), number;
  uint8_t *outputs[WIDE_LANES];
  UNROLL
  for (size_t lane = 0; lane < WIDE_LANES; lane++) {
    number[lane] = numbers[smaller(lane, count - 1)];
    outputs[lane] = output + smaller(lane, count - 1) * series->stride;
  }
  UNROLL
  for (size_t i = 0; i < 25; i++) {
    state[i] = (wide_words){0} | start[i];
  }
  state[series->number_offset / 8] ^= number << 8 * (series->number_offset % 8);
  for (size_t done = 0; done < length; done += rate) {
    permute_wide(state);
    keccak_copy_lanes(outputs, (uint64_t *)state, WIDE_LANES, smaller(rate, length - done));
    UNROLL
    for (size_t lane = 0; lane < WIDE_LANES; lane++) {
      outputs[lane] += rate;
    }
  }
}
#endif

/* Puts the common start into the lanes of the mask, and leaves the others alone. */
static NOINLINE void restart_lanes(words state[25], const uint64_t start[25], const words *lanes) {
  const words mask = *lanes;
  UNROLL
  for (size_t i = 0; i < 25; i++) {
    state[i] = (state[i] & ~mask) | (start[i] & mask);
  }
}

size_t keccak_submit_series(keccak_batch *batch, const keccak_series *series, uint8_t *output,
                            const uint16_t *numbers, size_t count) {
  const size_t number_offset = series->number_offset;
  ASSERT(number_offset % 8 < 7 && series->input_length < keccak_rate(series->mode));
  ASSERT(series->output_length > 0 && series->output_length % 8 == 0);
  uint64_t start[25];
  keccak_absorb(start, series->mode, series->input, series->input_length);
  size_t next = 0;
#ifdef WIDE_LANES
  /* A job of the batch would stand still meanwhile, so only an idle batch gives way. */
  for (; series->wide && next + WORD_LANES < count && !keccak_busy_lanes(batch);
       next += WIDE_LANES) {
    run_wide(series, start, output + next * series->stride, numbers + next, count - next);
  }
#endif
  while (next < count) {
    keccak_free_lane(batch);
    words starting = {0}, number = {0};
    UNROLL
    for (size_t lane = 0; lane < WORD_LANES; lane++) {
      if (!batch->jobs[lane].output_left && next < count) {
        batch->jobs[lane] = (keccak_job){.output = output + next * series->stride,
                                         .output_left = series->output_length,
                                         .mode = series->mode,
                                         .ticket = ++batch->last_ticket};
        starting |= keccak_lane_mask(lane);
        number |= keccak_lane_mask(lane) & numbers[next++];
      }
    }
    restart_lanes(batch->state, start, &starting);
    batch->state[number_offset / 8] ^= number << 8 * (number_offset % 8);
  }
  return batch->last_ticket;
}
