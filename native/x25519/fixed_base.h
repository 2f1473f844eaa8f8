/*
 * Multiplies the base point with a table of its multiples on edwards25519, and no doubling. The
 * scalar is cut into signed windows. Each lane sums a quarter of them, one in each round.
 */
#ifndef LATTICE_X25519_FIXED_BASE_H
#define LATTICE_X25519_FIXED_BASE_H

#include "field.h"

#define WINDOW_BITS 5
#define WINDOW_MULTIPLES (1 << (WINDOW_BITS - 1))
#define WINDOW_ROUNDS 13 /* 4 * 13 * 5 bits hold a scalar and the carry out of it */

/* A quad with 32-bit lanes. */
typedef union {
  uint32_t limb[FIELD_LIMBS][4];
  limb_rows rows[FIELD_LIMBS * 16 / VEC_BYTES];
} stored_quad;

typedef struct {
  /* y + x, y - x and 2dxy of (m + 1) * 2^(WINDOW_BITS * (lane * WINDOW_ROUNDS + round)) * base */
  stored_quad multiples[WINDOW_ROUNDS][3][WINDOW_MULTIPLES];
  quad twice_d;
} base_table;

void base_table_fill(base_table *table);

/* The scalar is clamped. The result's u is lane 0 divided by lane 1, and both have size 3. */
void base_multiply(quad *result, const base_table *table, const uint8_t scalar[32]);

#endif
