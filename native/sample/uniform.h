/* Uniform values modulo q, by rejection from SHAKE128. The input is public: time depends on it. */
#ifndef LATTICE_UNIFORM_H
#define LATTICE_UNIFORM_H

#include "hash/keccak.h"
#include "ring/pack.h"
#include "ring/ring.h"

/* The samplers read up to this far past their last block. */
#define UNIFORM_SLACK 32

/* Candidates of 12 or 16 bits are accepted below the largest multiple of q that fits. */
typedef struct {
  modulus mod;
  packing twelve_bits;
  /* For each set of accepted lanes out of eight, the shuffle that moves them to the front. */
  uint16_t compact[256][8];
  uint32_t bits, limit;
} uniform;

void uniform_setup(uniform *u, const ring *r, uint32_t bits);

/* Lanes of accepted 16-bit candidates, made signed and reduced: |result| < q. */
INLINE vec reduce_candidates(vec candidates, vec limit, modulus mod) {
  return reduce(vec_sub16(candidates, vec_and(vec_sign16(candidates), limit)), mod);
}

/* The first `count` values of SHAKE128(input), with |out| < q. Up to POLY_SLACK zeros follow. */
void sample_uniform_vartime(const uniform *u, int16_t *out, size_t count, const uint8_t *input,
                            size_t input_length);

/*
 * The same from the stream's first blocks, which the caller has hashed in a batch. Returns false if
 * they are too few.
 */
bool sample_uniform_from_blocks_vartime(const uniform *u, int16_t *out, size_t count,
                                        const uint8_t *stream, size_t blocks);

#endif
