/*
 * Multiplies a fixed point with a table of its multiples on edwards25519, and no doubling. The
 * scalar is cut into signed windows. Each lane sums a quarter of them, one in each round.
 */
#ifndef LATTICE_X25519_FIXED_BASE_H
#define LATTICE_X25519_FIXED_BASE_H

#include "curve/digits.h"
#include "field.h"

#define WINDOW_ROUNDS (WINDOWS_FOR(255) / 4)

/* A quad whose lanes are no wider than its limbs need. */
#if FIELD_LIMBS == 5
typedef uint64_t stored_lane;
#else
typedef uint32_t stored_lane;
#endif
typedef union {
  stored_lane limb[FIELD_LIMBS][4];
  limb_rows rows[FIELD_LIMBS * 4 * sizeof(stored_lane) / VEC_BYTES];
} stored_quad;

typedef struct {
  /* y + x, y - x and 2dxy of (m + 1) * 2^(WINDOW_BITS * (lane * WINDOW_ROUNDS + round)) * base */
  stored_quad multiples[WINDOW_ROUNDS][3][WINDOW_MULTIPLES];
  quad twice_d;
  bool filled;
} base_table;

/* For a public point. One on the twist has no counterpart here, and leaves the table unfilled. */
void base_table_fill_vartime(base_table *table, const number *u);

/* The scalar is clamped. The result's u is lane 0 divided by lane 1, and both have size 3. */
void base_multiply(quad *result, const base_table *table, const number *scalar);

#endif
