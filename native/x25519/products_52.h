/*
 * The functions of products.h from 52-bit multiplications, on five limbs.
 * A sum must be carried before it can be a factor, so factors are carried, and products are not.
 */
#ifndef LATTICE_X25519_PRODUCTS_52_H
#define LATTICE_X25519_PRODUCTS_52_H

#include "field.h"
#include "simd/ifma.h"

/* From size 4 to limbs below 2^51 + 2^15. */
INLINE void load_carried(limbs out[FIELD_LIMBS], const limb_lane *lanes) {
  assert_size(lanes, 4);
  const limbs *in = (const limbs *)lanes;
  out[0] = limbs_add_low52(in[0] & limb_mask(0), in[FIELD_LIMBS - 1] >> 51, (limbs){0} + 19);
  UNROLL
  for (int i = 1; i < FIELD_LIMBS; i++) {
    out[i] = (in[i] & limb_mask(i)) + (in[i - 1] >> 51);
  }
}

/* The low halves of the products in each column, and the high halves of the column before. */
typedef struct {
  limbs low[2 * FIELD_LIMBS], high[2 * FIELD_LIMBS];
} columns;

INLINE void add_product(columns *sums, int k, limbs a, limbs b) {
  sums->low[k] = limbs_add_low52(sums->low[k], a, b);
  sums->high[k + 1] = limbs_add_high52(sums->high[k + 1], a, b);
}

/* A high half is worth 2^52, twice its column. 2^255 is 19. No limb reaches 125 * 2^52. */
INLINE void fold(wide out[FIELD_LIMBS], const columns *sums) {
  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    limbs wrapped = sums->low[FIELD_LIMBS + i] + 2 * sums->high[FIELD_LIMBS + i];
    out[i] = sums->low[i] + 2 * sums->high[i] + wide_times_19(wrapped);
  }
}

GROUP_FUNCTION void group_multiply(wide out[FIELD_LIMBS], const limb_lane *a, const limb_lane *b) {
  limbs x[FIELD_LIMBS], y[FIELD_LIMBS];
  load_carried(x, a);
  load_carried(y, b);
  columns sums = {0};
  UNROLL
  for (int i = FIELD_LIMBS - 1; i >= 0; i--) {
    UNROLL
    for (int j = FIELD_LIMBS - 1; j >= 0; j--) {
      add_product(&sums, i + j, x[i], y[j]);
    }
  }
  fold(out, &sums);
}

/* Each pair of limbs is taken once, and its sums doubled before the limbs' squares join them. */
GROUP_FUNCTION void group_square(wide out[FIELD_LIMBS], const limb_lane *a) {
  limbs x[FIELD_LIMBS];
  load_carried(x, a);
  columns sums = {0};
  UNROLL
  for (int i = FIELD_LIMBS - 1; i >= 0; i--) {
    UNROLL
    for (int j = i - 1; j >= 0; j--) {
      add_product(&sums, i + j, x[i], x[j]);
    }
  }
  UNROLL
  for (int k = 0; k < 2 * FIELD_LIMBS; k++) {
    sums.low[k] *= 2;
    sums.high[k] *= 2;
  }
  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    add_product(&sums, 2 * i, x[i], x[i]);
  }
  fold(out, &sums);
}

GROUP_FUNCTION void group_scale(wide out[FIELD_LIMBS], const limb_lane *a, const limb_lane *b) {
  limbs x[FIELD_LIMBS];
  load_carried(x, a);
  columns sums = {0};
  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    add_product(&sums, i, x[i], factor_load(b));
  }
  fold(out, &sums);
}

#endif
