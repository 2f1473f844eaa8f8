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

/* Copies the first `length` bytes of each lane's state to its own output. A multiple of 8. */
INLINE void keccak_copy_lanes(uint8_t *const outputs[WORD_LANES], const words state[25],
                              size_t length) {
  size_t i = 0;
#if WORD_LANES > 1
  for (; i + WORD_LANES <= length / 8; i += WORD_LANES) {
    UNROLL
    for (size_t lane = 0; lane < WORD_LANES; lane += 2) {
      vec even = vec_load_halves((const uint64_t *)&state[i] + lane, 2 * sizeof(words));
      vec odd = vec_load_halves((const uint64_t *)&state[i + 1] + lane, 2 * sizeof(words));
      vec_store(outputs[lane] + 8 * i, vec_zip_low64(even, odd));
      vec_store(outputs[lane + 1] + 8 * i, vec_zip_high64(even, odd));
    }
  }
#endif
  for (; i < length / 8; i++) {
    UNROLL
    for (size_t lane = 0; lane < WORD_LANES; lane++) {
      store64(outputs[lane] + 8 * i, ((const uint64_t *)&state[i])[lane]);
    }
  }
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
  size_t tickets_issued;
} keccak_batch;

void keccak_batch_start(keccak_batch *batch);

/*
 * Starts a hash, first advancing the others until a lane is free, and returns its ticket. An input
 * shorter than the rate is read at once, so its buffer can be reused; a longer one must stay as it
 * is until the job is done. `output_length` is a positive multiple of 8.
 */
size_t keccak_submit(keccak_batch *batch, keccak_mode mode, uint8_t *output, size_t output_length,
                     const uint8_t *input, size_t input_length);

/* Hashes of one block in and one block out, whose inputs differ only in a number. */
typedef struct {
  uint64_t start[25];   /* from `keccak_absorb` of the input, with 0 for the number */
  size_t number_offset; /* of its one or two bytes, which must lie within one word */
  size_t output_length; /* a multiple of 8 */
} keccak_series;

/*
 * Runs one hash for each number in the lanes that are free, and writes the outputs end to end. This
 * moves whole vectors, where `keccak_submit` has to move words. Other jobs advance meanwhile.
 */
void keccak_run_series(keccak_batch *batch, const keccak_series *series, uint8_t *output,
                       const uint16_t *numbers, size_t count);

/* Advances all jobs until the one with this ticket has written its output. */
void keccak_wait(keccak_batch *batch, size_t ticket);

/* Advances until every job has. The batch can then take more. */
void keccak_finish(keccak_batch *batch);

#endif
