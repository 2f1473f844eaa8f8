/*
 * Centred binomial noise: of 2 * eta random bits, the ones in the first half minus those in the
 * second.
 */
#ifndef LATTICE_BINOMIAL_H
#define LATTICE_BINOMIAL_H

#include "simd/simd.h"

/* The samplers read up to this far past their input. */
#define BINOMIAL_SLACK 16

/* A sample's bits are cut into 1, 2 or 4 fields, so that each lies within two bytes. */
typedef struct {
  vec gather, mask, flip;
  int eta, fields, field_bits;
} binomial;

/* eta is 1 to 6, 8, 10, 12, 14, 16 or 24. */
void binomial_setup(binomial *b, int eta);

INLINE size_t binomial_bytes(const binomial *b, size_t count) {
  return count / 4 * (size_t)b->eta;
}

/* `count` is a multiple of 16; |out| <= eta. */
void sample_binomial(const binomial *b, int16_t *out, const uint8_t *random, size_t count);

#endif
