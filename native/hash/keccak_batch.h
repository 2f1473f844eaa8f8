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

/* The words of one lane, which lie WORD_LANES apart. */
INLINE uint64_t *lane_words(keccak_batch *batch, size_t lane) {
  return (uint64_t *)batch->state + lane;
}

void keccak_batch_start(keccak_batch *batch);

/* Advances the jobs until a lane is free, and says whether all lanes then are. */
bool keccak_falls_idle(keccak_batch *batch);

/*
 * Starts a hash whose input is already absorbed into `start`, first advancing the others until a
 * lane is free. Returns that lane.
 */
size_t keccak_start_job(keccak_batch *batch, keccak_mode mode, uint8_t *output,
                        size_t output_length, const uint64_t start[25]);

/*
 * Likewise starts a hash of `input`, and returns its ticket. An input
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
