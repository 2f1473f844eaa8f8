/* Multiplies any point of Curve25519 or its twist, by the Montgomery ladder of RFC 7748. */
#ifndef LATTICE_X25519_LADDER_H
#define LATTICE_X25519_LADDER_H

#include "element.h"

/* Each point's x is its u on entry, and the fraction is the product's u on return. Scalars are even. */
void ladder_multiply(fraction *points, const number *scalars, size_t count, int scalar_bits);

#endif
