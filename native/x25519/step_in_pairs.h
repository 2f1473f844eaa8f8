/*
 * A step of ladder.c in two lanes of five limbs: three squares and two products. It finds x_2 as
 * BB * E + BB^2 and z_2 as BB * E + (a24 + 1) * E^2, so that no lane is idle.
 */
#ifndef LATTICE_X25519_STEP_IN_PAIRS_H
#define LATTICE_X25519_STEP_IN_PAIRS_H

#include "field.h"

typedef struct {
  field_element squares, products, scaled; /* BB^2 and x_3, BB * E and z_3, (a24 + 1) * E^2 and 0 */
  field_factor x_1;
  field_factor scales; /* a24 + 1 and 0 */
} ladder;

INLINE void ladder_start(ladder *state, const number *u) {
  field_set_small(&state->squares, 1);
  field_decode(&state->squares, u, 1);
  field_prepare(&state->x_1, &state->squares);
  field_set_small(&state->scaled, 0);
  field_set_small(&state->products, 0);
  state->products.limb[0] = lanes64_pattern(A24 + 1, 0, 0, 0);
  field_prepare(&state->scales, &state->products);
  state->products.limb[0] = lanes64_pattern(0, 1, 0, 0);
}

#define FIRST_LANE lanes64_pattern(UINT64_MAX, 0, 0, 0)

static NOINLINE void ladder_step(ladder *state, uint32_t swap) {
  const uint32_t both_lanes[2] = {swap, swap};
  const operand swap_mask = operand_row_first(operand_row_spread(both_lanes));
  field_element plus, minus, squares, products;
  field_factor left, right, chosen;

  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    lanes64 x = state->squares.limb[i] + (state->products.limb[i] & FIRST_LANE);
    lanes64 z = state->scaled.limb[i] + state->products.limb[i];
    plus.limb[i] = x + z;  /* A, C */
    minus.limb[i] = x - z; /* B, D */
  }
  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    operand ac = prepared_limb(&plus, i), bd = prepared_limb(&minus, i);
    operand ab = LANES_SHUFFLE(ac, bd, 0, 2), cd = LANES_SHUFFLE(ac, bd, 1, 3);
    left.limb[i] = ac;
    right.limb[i] = LANES_SHUFFLE(bd, bd, 1, 0);
    chosen.limb[i] = LANES_SELECT(swap_mask, cd, ab);
  }
  field_multiply(&products, &left, &right); /* DA, CB */
  field_square(&squares, &chosen);          /* AA, BB */

  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    lanes64 aa_da = LANES_SHUFFLE(squares.limb[i], products.limb[i], 0, 2);
    lanes64 bb_cb = LANES_SHUFFLE(squares.limb[i], products.limb[i], 1, 3);
    minus.limb[i] = aa_da - bb_cb;
    plus.limb[i] = bb_cb + (aa_da & (FIRST_LANE ^ UINT64_MAX));
  }
  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    left.limb[i] = prepared_limb(&minus, i); /* E, DA - CB */
  }
  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    right.limb[i] = prepared_limb(&plus, i); /* BB, DA + CB */
  }
  field_square(&squares, &left);
  field_square(&state->squares, &right);

  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    minus.limb[i] = squares.limb[i];
  }
  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    chosen.limb[i] = prepared_limb(&minus, i);
    left.limb[i] = LANES_SHUFFLE(left.limb[i], state->x_1.limb[i], 0, 3);
    right.limb[i] = LANES_SHUFFLE(right.limb[i], chosen.limb[i], 0, 3);
  }
  field_multiply(&state->products, &left, &right);
  field_scale(&state->scaled, &chosen, state->scales.limb[0]);
}

INLINE void ladder_finish(fraction *point, ladder *state) {
  field_add(&state->squares, &state->squares, &state->products);
  field_add(&state->scaled, &state->scaled, &state->products);
  field_encode(&point->x, &state->squares, 0);
  field_encode(&point->z, &state->scaled, 0);
}

#endif
