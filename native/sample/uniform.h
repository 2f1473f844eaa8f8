/* Uniform values modulo q, by rejection from SHAKE128. The input is public: time depends on it. */
#ifndef LATTICE_UNIFORM_H
#define LATTICE_UNIFORM_H

#include "hash/keccak.h"
#include "ring/pack.h"
#include "ring/ring.h"

/* The samplers read up to this far past their last block. */
#define UNIFORM_SLACK 32

/* Candidates of 12 or 16 bits are accepted below the largest multiple of q that fits. */
typedef struct uniform uniform;
/* Appends the values of one block, stopping soon after `end`, and returns where it got to. */
typedef int16_t *uniform_acceptor(const uniform *u, int16_t *out, const int16_t *end,
                                  const uint8_t *block);
struct uniform {
  modulus mod;
  /* The shuffle that gives a lane a 12-bit candidate, and the factor that moves it to the top. */
  vec two_bytes, to_top;
  /* For each set of accepted lanes out of eight, the shuffle that moves them to the front. */
  uint16_t compact[256][8];
  uint32_t limit;
  uniform_acceptor *accept;
};

uniform_acceptor uniform_accept_twelves, uniform_accept_sixteens;
void uniform_fill(uniform *u, const ring *r, uint32_t bits);

/* Inline, so that a module links only the width that it uses. */
INLINE void uniform_setup(uniform *u, const ring *r, uint32_t bits) {
  u->accept = bits == 12 ? uniform_accept_twelves : uniform_accept_sixteens;
  uniform_fill(u, r, bits);
}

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
