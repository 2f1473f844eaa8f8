/* Whole numbers as the curves pass them around: coordinates, scalars and primes. */
#ifndef LATTICE_CURVE_NUMBER_H
#define LATTICE_CURVE_NUMBER_H

#include "common.h"

/* Little-endian, and long enough for a word to be read at any bit of P-384's limbs. */
typedef union {
  uint64_t words[8];
  uint8_t bytes[64];
} number;

/* Up to 56 bits. Their position is public. */
INLINE uint64_t number_bits(const number *n, size_t offset, int count) {
  return load64(n->bytes + offset / 8) >> offset % 8 & (((uint64_t)1 << count) - 1);
}

/* Writes over bits that are zero. */
INLINE void number_set_bits(number *n, size_t offset, uint64_t bits) {
  uint8_t *at = n->bytes + offset / 8;
  store64(at, load64(at) | bits << offset % 8);
}

#endif
