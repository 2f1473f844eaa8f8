/* A step of ladder.c in three rounds of four lanes, which hold (x_2, z_2, x_3, z_3) at its ends. */
#ifndef LATTICE_X25519_STEP_IN_QUADS_H
#define LATTICE_X25519_STEP_IN_QUADS_H

#include "products.h"

typedef struct {
  quad_products points;
  quad one_and_x_1; /* in lanes 2 and 3 */
} ladder;

INLINE void ladder_start(ladder *state, const quad *x_1) {
  for (int i = 0; i < FIELD_LIMBS; i++) {
    state->one_and_x_1.limb[i] = (limbs){0, 0, i == 0, x_1->limb[i][0]};
  }
}

/* Limb i of (b + a, a - b, d + c, c - d), of size 3, from (a, b, c, d) of size 1. */
INLINE limbs sums_and_differences(limbs v, int i) {
  const limbs subtracted = {0, LANE_SET, 0, LANE_SET};
  return limbs_swap_neighbours(v) + (v ^ subtracted) + (subtracted & (twice_p(i) + 1));
}

static NOINLINE void ladder_step(ladder *state, uint32_t swap) {
  static const lane_job first[4] = {LANE_SQUARE, LANE_SQUARE, LANE_PRODUCT, LANE_PRODUCT};
  static const lane_job second[4] = {LANE_UNUSED, LANE_UNUSED, LANE_SQUARE, LANE_SQUARE};
  static const lane_job third[4] = {LANE_PRODUCT, LANE_PRODUCT, LANE_BY_ONE, LANE_PRODUCT};
  static const lane_job scaling[4] = {LANE_UNUSED, LANE_BY_SMALL, LANE_UNUSED, LANE_UNUSED};
  static const quad constant = {{{0, A24 + 1, 0, 0}}};
  quad left, right, mixed;
  quad_products products, squares, scaled;

  limbs swap_mask = limbs_mask(swap) & (limbs){LANE_SET, LANE_SET, 0, 0};
  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    limbs v = sums_and_differences(product_limb(&state->points, i), i);
    limbs other = limbs_swap_halves(v);
    v ^= swap_mask & (v ^ other);
    left.limb[i] = v;                                                           /* A, B, C, D */
    right.limb[i] = LIMBS_SHUFFLE(v, limbs_swap_neighbours(other), 0, 1, 6, 7); /* A, B, B, A */
  }
  quad_multiply_lanes(&products, &left, &right, first);

  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    limbs v = product_limb(&products, i);       /* AA, BB, CB, DA */
    mixed.limb[i] = sums_and_differences(v, i); /* unused, E, CB + DA, CB - DA */
    limbs bb_and_e = LIMBS_SHUFFLE(limbs_swap_neighbours(v), mixed.limb[i], 0, 5, 2, 3);
    left.limb[i] = LIMBS_SHUFFLE(bb_and_e, state->one_and_x_1.limb[i], 0, 1, 6, 7);
    right.limb[i] = v;
  }
  quad_multiply_lanes(&squares, &mixed, &mixed, second);
  quad_multiply_lanes(&scaled, &mixed, &constant, scaling);

  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    limbs v = right.limb[i] + product_limb(&scaled, i); /* AA, BB + (a24 + 1) * E */
    right.limb[i] = LIMBS_SHUFFLE(v, product_limb(&squares, i), 0, 1, 6, 7);
  }
  /* BB, E, 1, x_1 times AA, AA + a24 * E, (DA + CB)^2, (DA - CB)^2 */
  quad_multiply_lanes(&state->points, &left, &right, third);
}

#endif
