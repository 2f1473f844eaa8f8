/*
 * Independent hashes, one in each lane of a vector. Permuting all lanes costs little more than
 * permuting one, so lanes take on unlike jobs: a long hash runs while short ones come and go beside
 * it. Submit the longest job first. The schedule depends only on lengths.
 */
#ifndef LATTICE_KECCAK_BATCH_H
#define LATTICE_KECCAK_BATCH_H

#include "keccak.h"
#include "simd/simd.h"

/* Word i of lane l is the uint64_t at index i * WORD_LANES + l. */
void keccak_permute_lanes(words state[25]);

/*
 * Copies the first `length` bytes of each lane's state to its own output. `length` is a multiple of
 * 8, and `lanes` is a constant multiple of WORD_LANES.
 */
INLINE void keccak_copy_lanes(uint8_t *const outputs[], const uint64_t *state, size_t lanes,
                              size_t length) {
  size_t i = 0;
#if WORD_LANES > 1
  for (; i + WORD_LANES <= length / 8; i += WORD_LANES) {
    UNROLL
    for (size_t lane = 0; lane < lanes; lane += 2) {
      vec even = vec_load_halves(state + i * lanes + lane, 2 * 8 * lanes);
      vec odd = vec_load_halves(state + (i + 1) * lanes + lane, 2 * 8 * lanes);
      vec_store(outputs[lane] + 8 * i, vec_zip_low64(even, odd));
      vec_store(outputs[lane + 1] + 8 * i, vec_zip_high64(even, odd));
    }
  }
#endif
  for (; i < length / 8; i++) {
    UNROLL
    for (size_t lane = 0; lane < lanes; lane++) {
      store64(outputs[lane] + 8 * i, state[i * lanes + lane]);
    }
  }
}

/* All ones in one lane, and zero in the others. */
INLINE words keccak_lane_mask(size_t lane) {
  words mask = {0};
  ((uint64_t *)&mask)[lane] = ~(uint64_t)0;
  return mask;
}

typedef struct {
  const uint8_t *input; /* null once all of it is absorbed */
  size_t input_left;
  uint8_t *output;
  size_t output_left; /* 0 in an idle lane */
  keccak_mode mode;
  size_t ticket;
} keccak_job;

typedef struct {
  words state[25];
  keccak_job jobs[WORD_LANES];
  size_t last_ticket;
} keccak_batch;

void keccak_batch_start(keccak_batch *batch);

INLINE size_t keccak_busy_lanes(const keccak_batch *batch) {
  size_t count = 0;
  UNROLL
  for (size_t lane = 0; lane < WORD_LANES; lane++) {
    count += batch->jobs[lane].output_left != 0;
  }
  return count;
}

/* Advances the jobs until a lane is idle, and returns that lane. */
size_t keccak_free_lane(keccak_batch *batch);

/*
 * Starts a hash, first advancing the others until a lane is free, and returns its ticket. An input
 * shorter than the rate is read at once, so its buffer can be reused. Of a longer one, a block is
 * read now and one after each permutation. `output_length` is a positive multiple of 8.
 */
size_t keccak_submit(keccak_batch *batch, keccak_mode mode, uint8_t *output, size_t output_length,
                     const uint8_t *input, size_t input_length);

/* Advances all jobs until the one with this ticket has written its output. */
void keccak_wait(keccak_batch *batch, size_t ticket);

/* Advances until every job has. The batch can then take more. */
void keccak_finish(keccak_batch *batch);

#endif
