/* Multiplies any point of Curve25519 or its twist, by the Montgomery ladder of RFC 7748. */
#ifndef LATTICE_X25519_LADDER_H
#define LATTICE_X25519_LADDER_H

#include "field.h"

/* The scalar is even. The result's u is lane 0 divided by lane 1, and both have size 1. */
void ladder_multiply(quad *result, const number *scalar, int scalar_bits, const number *u);

#endif
