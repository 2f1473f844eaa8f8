/* A step of ladder.c in three rounds of four lanes, with one round of carries before each. */
#ifndef LATTICE_X25519_STEP_IN_QUADS_H
#define LATTICE_X25519_STEP_IN_QUADS_H

#include "field.h"

typedef struct {
  field_element points;   /* x_2, z_2, x_3, z_3 */
  field_factor constants; /* 1, a24 + 1, 1, x_1 */
  operand scales;         /* 1, a24 + 1, 0, 0 */
} ladder;

INLINE void ladder_start(ladder *state, const number *u) {
  field_element x_1, start;
  field_decode(&x_1, u, 0);
  field_set_small(&start, 0);
  start.limb[0] = lanes64_pattern(1, A24 + 1, 0, 0);
  field_prepare(&state->constants, &start);
  state->scales = state->constants.limb[0];
  start.limb[0] = lanes64_pattern(1, 0, 1, 1);
  for (int i = 0; i < FIELD_LIMBS; i++) {
    state->points.limb[i] = LANES_SHUFFLE(start.limb[i], x_1.limb[i], 0, 1, 6, 3);
    start.limb[i] = LANES_SHUFFLE(start.limb[i], x_1.limb[i], 0, 1, 2, 7);
  }
  field_prepare(&state->constants, &start);
}

#define NEIGHBOURS(v) LANES_SHUFFLE(v, v, 1, 0, 3, 2)

/* Limb i of (b + a, a - b, d + c, c - d) from (a, b, c, d), where `added` holds its second terms. */
INLINE lanes64 sums_and_differences(lanes64 v, lanes64 added, int i) {
  const lanes64 subtracted = lanes64_pattern(0, UINT64_MAX, 0, UINT64_MAX);
  return NEIGHBOURS(v) + (subtracted & (headroom(i) + lanes64_splat(1))) + (added ^ subtracted);
}

static NOINLINE void ladder_step(ladder *state, uint32_t swap) {
  const uint32_t low_lanes[4] = {swap, swap, 0, 0};
  const operand swap_mask = operand_row_first(operand_row_spread(low_lanes));
  field_element sums, products, scaled;
  field_factor left, right, mixed, squares;

  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    sums.limb[i] = sums_and_differences(state->points.limb[i], state->points.limb[i], i);
  }
  field_prepare(&mixed, &sums);
  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    operand v = mixed.limb[i], other = LANES_SHUFFLE(v, v, 2, 3, 0, 1);
    left.limb[i] = LANES_SELECT(swap_mask, other, v);                           /* A, B, C, D */
    right.limb[i] = LANES_SHUFFLE(left.limb[i], NEIGHBOURS(other), 0, 1, 6, 7); /* A, B, B, A */
  }
  field_multiply(&products, &left, &right); /* AA, BB, CB, DA */

  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    lanes64 v = products.limb[i];
    sums.limb[i] = sums_and_differences(v, LANES_SHUFFLE(lanes64_splat(0), v, 0, 5, 6, 7), i);
  }
  field_prepare(&mixed, &sums); /* BB, E, DA + CB, CB - DA */
  field_square(&products, &mixed);
  field_prepare(&squares, &products);

  /* x_2 = BB * E + BB^2, and z_2 = E * BB + (a24 + 1) * E^2. */
  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    left.limb[i] = LANES_SHUFFLE(mixed.limb[i], state->constants.limb[i], 0, 1, 6, 7);
    right.limb[i] = LANES_SHUFFLE(NEIGHBOURS(mixed.limb[i]), squares.limb[i], 0, 1, 6, 7);
  }
  field_scale(&scaled, &squares, &state->scales);
  field_multiply(&products, &left, &right);
  field_add(&state->points, &products, &scaled);
}

INLINE void ladder_finish(fraction *point, const ladder *state) {
  field_encode(&point->x, &state->points, 0);
  field_encode(&point->z, &state->points, 1);
}

#endif
