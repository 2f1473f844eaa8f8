#include "keccak_series.h"
#include "keccak_step.h"

/* Eight lanes cost less than two turns of four, so five hashes are enough to take them. */
#define FEWEST_IN_STEP (STEP_LANES > WORD_LANES ? WORD_LANES + 1 : WORD_LANES)

/* Runs up to STEP_LANES hashes to their end. Spare lanes repeat the last one. */
static NOINLINE WIDE void run_in_step(const keccak_series *series, const uint64_t start[25],
                                      uint8_t *output, const uint16_t *numbers, size_t count) {
  const size_t rate = keccak_rate(series->mode), length = series->output_length;
  step_words state[25] __attribute__((aligned(sizeof(step_words)))), number;
  uint8_t *outputs[STEP_LANES];
  UNROLL
  for (size_t lane = 0; lane < STEP_LANES; lane++) {
    ((uint64_t *)&number)[lane] = numbers[smaller(lane, count - 1)];
    outputs[lane] = output + smaller(lane, count - 1) * series->stride;
  }
  UNROLL
  for (size_t i = 0; i < 25; i++) {
    state[i] = (step_words){0} | start[i];
  }
  state[series->number_offset / 8] ^= number << 8 * (series->number_offset % 8);
  squeeze_in_step(outputs, state, rate, length);
}

INLINE size_t submit(keccak_batch *batch, const keccak_series *series, uint8_t *output,
                     const uint16_t *numbers, size_t count, bool may_step) {
  const size_t word = series->number_offset / 8, shift = 8 * (series->number_offset % 8);
  ASSERT(shift < 56 && series->input_length < keccak_rate(series->mode));
  uint64_t start[25];
  keccak_absorb(start, series->mode, series->input, series->input_length);
  for (size_t next = 0; next < count;) {
    uint8_t *out = output + next * series->stride;
    /* A job of the batch would stand still meanwhile, so only an idle batch gives way. */
    if (may_step && count - next >= FEWEST_IN_STEP && keccak_falls_idle(batch)) {
      run_in_step(series, start, out, numbers + next, count - next);
      next += STEP_LANES;
    } else {
      size_t lane = keccak_start_job(batch, series->mode, out, series->output_length, start);
      lane_words(batch, lane)[word * WORD_LANES] ^= (uint64_t)numbers[next++] << shift;
    }
  }
  return batch->last_ticket;
}

size_t keccak_submit_series(keccak_batch *batch, const keccak_series *series, uint8_t *output,
                            const uint16_t *numbers, size_t count) {
  return submit(batch, series, output, numbers, count, true);
}

size_t keccak_submit_few(keccak_batch *batch, const keccak_series *series, uint8_t *output,
                         const uint16_t *numbers, size_t count) {
  return submit(batch, series, output, numbers, count, STEP_LANES > 2);
}
