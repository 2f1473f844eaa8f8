/* Constant-time inversion modulo a prime of up to 384 bits. */
#ifndef LATTICE_CURVE_INVERSE_H
#define LATTICE_CURVE_INVERSE_H

#include "number.h"

typedef struct {
  number value;
  uint32_t bits;
  uint32_t inverse; /* of the value, modulo 2^30 */
} prime;

/* Replaces x, which is below p, by its inverse, also below p. Zero stays zero. */
void invert_modulo(number *x, const prime *p);

#endif
