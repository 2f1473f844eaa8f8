#include "keccak_series.h"

#ifdef WIDE_LANES
#define KECCAK_WORD wide_words
#define KECCAK_ROTL(w, count) ((w) << (count) | (w) >> (64 - (count)))
#include "keccak_rounds.h"

static NOINLINE WIDE void permute_wide(wide_words state[25]) {
  permute_in_variables(state);
}

/* Copies the first `length` bytes of each lane's state to its own output. A multiple of 8. */
INLINE void copy_lanes(uint8_t *const outputs[WIDE_LANES], const wide_words state[25],
                       size_t length) {
  size_t i = 0;
  for (; i + WORD_LANES <= length / 8; i += WORD_LANES) {
    UNROLL
    for (size_t lane = 0; lane < WIDE_LANES; lane += 2) {
      vec even = vec_load_halves((const uint64_t *)&state[i] + lane, 2 * sizeof *state);
      vec odd = vec_load_halves((const uint64_t *)&state[i + 1] + lane, 2 * sizeof *state);
      vec_store(outputs[lane] + 8 * i, vec_zip_low64(even, odd));
      vec_store(outputs[lane + 1] + 8 * i, vec_zip_high64(even, odd));
    }
  }
  for (; i < length / 8; i++) {
    UNROLL
    for (size_t lane = 0; lane < WIDE_LANES; lane++) {
      store64(outputs[lane] + 8 * i, ((const uint64_t *)&state[i])[lane]);
    }
  }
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
  UNROLL_STATE
  for (size_t i = 0; i < 25; i++) {
    state[i] = (wide_words){0} | start[i];
  }
  state[series->number_offset / 8] ^= number << 8 * (series->number_offset % 8);
  for (size_t done = 0; done < length; done += rate) {
    permute_wide(state);
    copy_lanes(outputs, state, smaller(rate, length - done));
    UNROLL
    for (size_t lane = 0; lane < WIDE_LANES; lane++) {
      outputs[lane] += rate;
    }
  }
}
#endif

size_t keccak_submit_series(keccak_batch *batch, const keccak_series *series, uint8_t *output,
                            const uint16_t *numbers, size_t count) {
  const size_t number_offset = series->number_offset;
  ASSERT(number_offset % 8 < 7 && series->input_length < keccak_rate(series->mode));
  uint64_t start[25];
  keccak_absorb(start, series->mode, series->input, series->input_length);
  size_t next = 0;
#ifdef WIDE_LANES
  /* A job of the batch would stand still meanwhile, so only an idle batch gives way. */
  for (; next + WORD_LANES < count && !keccak_busy_lanes(batch); next += WIDE_LANES) {
    run_wide(series, start, output + next * series->stride, numbers + next, count - next);
  }
#endif
  for (; next < count; next++) {
    size_t lane = keccak_start_job(batch, series->mode, output + next * series->stride,
                                   series->output_length, start);
    lane_words(batch, lane)[number_offset / 8 * WORD_LANES] ^= (uint64_t)numbers[next]
                                                               << 8 * (number_offset % 8);
  }
  return batch->last_ticket;
}
