/* Hashes that start and end together need no schedule, and so can take the widest vectors. */
#ifndef LATTICE_KECCAK_STEP_H
#define LATTICE_KECCAK_STEP_H

#include "keccak_batch.h"

#ifdef WIDE_LANES
#define STEP_LANES WIDE_LANES
typedef wide_words step_words;
void permute_in_step(step_words state[25]);
#else
#define STEP_LANES WORD_LANES
#define WIDE
typedef words step_words;
#define permute_in_step keccak_permute_lanes
#endif

/* Copies the first `length` bytes of each lane's state to its own output. A multiple of 8. */
INLINE void copy_lanes(uint8_t *const outputs[STEP_LANES], const step_words state[25],
                       size_t length) {
  size_t i = 0;
#if WORD_LANES > 1
  for (; i + WORD_LANES <= length / 8; i += WORD_LANES) {
    UNROLL
    for (size_t lane = 0; lane < STEP_LANES; lane += 2) {
      vec even = vec_load_halves((const uint64_t *)&state[i] + lane, 2 * sizeof *state);
      vec odd = vec_load_halves((const uint64_t *)&state[i + 1] + lane, 2 * sizeof *state);
      vec_store(outputs[lane] + 8 * i, vec_zip_low64(even, odd));
      vec_store(outputs[lane + 1] + 8 * i, vec_zip_high64(even, odd));
    }
  }
#endif
  for (; i < length / 8; i++) {
    UNROLL
    for (size_t lane = 0; lane < STEP_LANES; lane++) {
      store64(outputs[lane] + 8 * i, ((const uint64_t *)&state[i])[lane]);
    }
  }
}

/* Writes `length` bytes of each lane's output from padded states, and uses up `outputs`. */
INLINE void squeeze_in_step(uint8_t *outputs[STEP_LANES], step_words state[25], size_t rate,
                            size_t length) {
  for (size_t done = 0; done < length; done += rate) {
    permute_in_step(state);
    copy_lanes(outputs, state, smaller(rate, length - done));
    UNROLL
    for (size_t lane = 0; lane < STEP_LANES; lane++) {
      outputs[lane] += rate;
    }
  }
}

#endif
