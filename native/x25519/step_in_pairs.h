/*
 * A step of ladder.c in two lanes: three squares and two products. It finds x_2 as BB * E + BB^2 and
 * z_2 as BB * E + (a24 + 1) * E^2, so that no lane is idle.
 */
#ifndef LATTICE_X25519_STEP_IN_PAIRS_H
#define LATTICE_X25519_STEP_IN_PAIRS_H

#include "field.h"

typedef struct {
  field_element x, z; /* x_2 and x_3, and z_2 and z_3 */
  field_factor x_1;
  field_factor scales; /* a24 + 1 and 0 */
} ladder;

INLINE void ladder_start(ladder *state, const number *u) {
  field_set_small(&state->x, 1);
  field_decode(&state->x, u, 1);
  field_prepare(&state->x_1, &state->x);
  field_set_small(&state->z, 0);
  state->z.limb[0] = lanes64_pattern(A24 + 1, 0, 0, 0);
  field_prepare(&state->scales, &state->z);
  state->z.limb[0] = lanes64_pattern(0, 1, 0, 0);
}

static NOINLINE void ladder_step(ladder *state, uint32_t swap) {
  const uint32_t both_lanes[2] = {swap, swap};
  const operand swap_mask = operand_row_first(operand_row_spread(both_lanes));
  const lanes64 first_lane = lanes64_pattern(UINT64_MAX, 0, 0, 0);
  field_factor sums, differences, chosen;
  field_element squares, products, scaled;

  field_add_subtract(&sums, &differences, &state->x, &state->z); /* A, C and B, D */
  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    operand ac = sums.limb[i], bd = differences.limb[i];
    operand ab = LANES_SHUFFLE(ac, bd, 0, 2), cd = LANES_SHUFFLE(ac, bd, 1, 3);
    chosen.limb[i] = LANES_SELECT(swap_mask, cd, ab);
    differences.limb[i] = LANES_SHUFFLE(bd, bd, 1, 0);
  }
  field_multiply(&products, &differences, &sums); /* DA, CB */
  field_square(&squares, &chosen);                /* AA, BB */

  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    lanes64 aa_da = LANES_SHUFFLE(squares.limb[i], products.limb[i], 0, 2);
    lanes64 bb_cb = LANES_SHUFFLE(squares.limb[i], products.limb[i], 1, 3);
    squares.limb[i] = aa_da + headroom(i) - bb_cb;
    products.limb[i] = bb_cb + (aa_da ^ (aa_da & first_lane));
  }
  field_prepare(&differences, &squares); /* E, DA - CB */
  field_prepare(&sums, &products);       /* BB, DA + CB */
  field_square(&squares, &differences);
  field_square(&state->x, &sums);
  field_prepare(&chosen, &squares);
  field_scale(&scaled, &chosen, state->scales.limb);

  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    differences.limb[i] = LANES_SHUFFLE(differences.limb[i], state->x_1.limb[i], 0, 3);
    sums.limb[i] = LANES_SHUFFLE(sums.limb[i], chosen.limb[i], 0, 3);
  }
  field_multiply(&products, &differences, &sums); /* BB * E, z_3 */
  field_add(&state->z, &products, &scaled);
  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    products.limb[i] = products.limb[i] & first_lane;
  }
  field_add(&state->x, &state->x, &products);
}

INLINE void ladder_finish(fraction *point, const ladder *state) {
  field_encode(&point->x, &state->x, 0);
  field_encode(&point->z, &state->z, 0);
}

#endif
