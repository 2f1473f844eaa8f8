/* A scalar in signed windows, so that a table needs only the positive half of the multiples. */
#ifndef LATTICE_CURVE_DIGITS_H
#define LATTICE_CURVE_DIGITS_H

#include "number.h"

#define WINDOW_BITS 5
#define WINDOW_MULTIPLES (1 << (WINDOW_BITS - 1))

/* Enough for a scalar and the carry out of it. */
#define WINDOWS_FOR(bits) ((bits) / WINDOW_BITS + 1)

typedef struct {
  uint32_t magnitude; /* at most WINDOW_MULTIPLES */
  uint32_t negative;  /* a mask */
} signed_digit;

/*
 * Booth's recoding: the scalar is the sum of digit w times 2^(WINDOW_BITS * w). A window whose top
 * bit is set stands for a negative digit, and the next window makes up for it.
 */
INLINE signed_digit scalar_digit(const number *scalar, size_t window) {
  size_t offset = WINDOW_BITS * window;
  uint32_t bits = number_bits(scalar, offset, WINDOW_BITS);
  uint32_t top = opaque(bits >> (WINDOW_BITS - 1)), negative = opaque(0 - top);
  uint32_t digit = bits - (top << WINDOW_BITS) + (window ? number_bits(scalar, offset - 1, 1) : 0);
  return (signed_digit){(digit ^ negative) - negative, negative};
}

#endif
