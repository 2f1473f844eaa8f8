/*
 * Multiplies a fixed point with a table of its multiples on edwards25519, and no doubling. The
 * scalar is cut into signed windows. The lanes share them equally, and each adds one in a round.
 */
#ifndef LATTICE_X25519_FIXED_BASE_H
#define LATTICE_X25519_FIXED_BASE_H

#include "curve/digits.h"
#include "element.h"

#define BASE_ROUNDS (WINDOWS_FOR(255) / LANES64)

typedef struct {
  /* y + x, y - x and 2dxy of (m + 1) * 2^(WINDOW_BITS * (lane * BASE_ROUNDS + round)) * base */
  field_factor multiples[BASE_ROUNDS][3][WINDOW_MULTIPLES];
  field_factor twice_d;
  bool filled;
} base_table;

/* For a public point. One on the twist has no counterpart here, and leaves the table unfilled. */
void base_table_fill_vartime(base_table *table, const number *u);

/* The scalar is clamped. The fraction is the product's u. */
void base_multiply(fraction *product, const base_table *table, const number *scalar);

#endif
