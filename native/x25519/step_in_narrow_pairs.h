/*
 * A step of ladder.c in two lanes of ten limbs. Eight products make four pairs. The other two have
 * a factor that never changes: x_1's product fills both lanes by itself, and a24's runs on the
 * scalar units, which are otherwise idle. The order lets each result settle while another is made.
 */
#ifndef LATTICE_X25519_STEP_IN_NARROW_PAIRS_H
#define LATTICE_X25519_STEP_IN_NARROW_PAIRS_H

#include "field.h"

typedef struct {
  field_element doubled;    /* x_2, z_2 */
  field_element summed;     /* x_3, and z_3 before its factor x_1 */
  operand z_3[FACTOR_ROWS]; /* two limbs in each */
  field_factor offsets;     /* what turns the complement in a second lane into a negative */
  /* What limb j of a factor adds to columns k and k + 1 of its product with x_1, at 10 + k - j. */
  operand x_1[2 * FIELD_LIMBS - 1];
} ladder;

INLINE void ladder_start(ladder *state, const number *u) {
  field_decode(&state->summed, u, 0);
  for (int at = 0; at < 2 * FIELD_LIMBS - 1; at++) {
    lane64 weighted[2];
    for (int i = at; i < at + 2; i++) {
      /* A limb that wraps round counts 19 times, and the product of two odd limbs twice. */
      lane64 limb = lanes64_get(&state->summed.limb[i < FIELD_LIMBS ? i : i - FIELD_LIMBS], 0);
      weighted[i - at] = limb * ((i < FIELD_LIMBS ? 19 : 1) << (at & i & 1));
    }
    operand_set(&state->x_1[at], weighted[0], weighted[1]);
  }
  for (int i = 0; i < FIELD_LIMBS; i++) {
    operand_set(&state->offsets.limb[i], 0, 2 * limb_of_p(i) + 1);
    operand_set(&state->z_3[i >> 1], i < 2, 0);
  }
  field_set_small(&state->doubled, 0);
  state->doubled.limb[0] = lanes64_pattern(1, 0, 0, 0);
}

/* z_3 = x_1 * (DA - CB)^2, of size 1, two columns at a time. */
static NOINLINE void multiply_by_x_1(ladder *state) {
  operand square[FIELD_LIMBS];
  UNROLL
  for (int j = 0; j < FIELD_LIMBS; j++) {
    square[j] = operand_of_lane(&state->summed.limb[j], 1);
  }
  lane64 carry = 0, kept[FIELD_LIMBS];
  UNROLL
  for (int step = 0; step < FIELD_LIMBS; step += 2) {
    int k = (FIRST_COLUMN + step) % FIELD_LIMBS;
    lanes64 columns = lanes64_splat(0);
    UNROLL
    for (int j = 0; j < FIELD_LIMBS; j++) {
      columns =
          lanes64_settled(columns + operand_product(square[j], state->x_1[FIELD_LIMBS + k - j]));
    }
    UNROLL
    for (int i = k; i < k + 2; i++) {
      carry += columns[i - k];
      kept[i] = carry & limb_mask(i);
      carry = (carry >> limb_bits(i)) * (i == FIELD_LIMBS - 1 ? 19 : 1);
    }
    if (k != FIRST_COLUMN) {
      operand_set(&state->z_3[k >> 1], kept[k], kept[k + 1]);
    }
  }
  carry += kept[FIRST_COLUMN];
  operand_set(&state->z_3[FIRST_COLUMN >> 1], carry & limb_mask(FIRST_COLUMN),
              kept[FIRST_COLUMN + 1] + (carry >> limb_bits(FIRST_COLUMN)));
}

/* From (AA, BB) come (AA, E), of sizes 1 and 3, and (BB, AA + a24 * E), of sizes 1 and 2. */
INLINE void doubling_factors(field_factor *left, field_factor *right,
                             const field_element *squares) {
  lane64 carry = 0, lowest = 0;
  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    lane64 aa = lanes64_get(&squares->limb[i], 0), bb = lanes64_get(&squares->limb[i], 1);
    lane64 e = aa + 2 * limb_of_p(i) - bb;
    carry += aa + e * A24;
    operand_set(&left->limb[i], aa, e);
    if (i == 0) {
      lowest = carry & limb_mask(i);
    } else {
      operand_set(&right->limb[i], bb, carry & limb_mask(i));
    }
    carry = carry >> limb_bits(i);
  }
  operand_set(&right->limb[0], lanes64_get(&squares->limb[0], 1), lowest + carry * 19);
  forget_memory();
}

/* A row of (a + b, a - b), of sizes 2 and 3, from rows that hold a and b in both lanes. */
INLINE operand_row sum_and_difference(const ladder *state, operand_row a, operand_row b, int row) {
  return a + (b ^ operand_row_second_lanes()) + state->offsets.rows[row];
}

static NOINLINE void ladder_step(ladder *state, uint32_t swap) {
  const uint32_t both_lanes[2] = {swap, swap};
  const operand_row swap_mask = operand_row_spread(both_lanes);
  field_element squares, crossed;
  field_factor left, right, chosen;

  for (int row = 0; row < FACTOR_ROWS; row++) {
    const lanes64 *doubled = &state->doubled.limb[2 * row];
    operand_row x_2 = ROW_OF_LANE(doubled, 0), z_2 = ROW_OF_LANE(doubled, 1);
    operand_row x_3 = ROW_OF_LANE(&state->summed.limb[2 * row], 0);
    operand_row z_3 = LANES_SHUFFLE(state->z_3[row], state->z_3[row], 0, 0, 1, 1);
    operand_row ab = sum_and_difference(state, x_2, z_2, row);
    operand_row cd = sum_and_difference(state, x_3, z_3, row);
    left.rows[row] = ab;
    right.rows[row] = LANES_SHUFFLE(cd, cd, 1, 0, 3, 2);
    chosen.rows[row] = LANES_SELECT(swap_mask, cd, ab);
  }
  field_square(&squares, &chosen);         /* AA, BB */
  field_multiply(&crossed, &left, &right); /* DA, CB */
  doubling_factors(&left, &right, &squares);

  UNROLL
  for (int row = 0; row < FACTOR_ROWS; row++) {
    const lanes64 *two = &crossed.limb[2 * row];
    chosen.rows[row] = sum_and_difference(state, ROW_OF_LANE(two, 0), ROW_OF_LANE(two, 1), row);
  }
  field_square(&state->summed, &chosen);
  field_multiply(&state->doubled, &left, &right);
  multiply_by_x_1(state);
}

INLINE void ladder_finish(fraction *point, const ladder *state) {
  field_encode(&point->x, &state->doubled, 0);
  field_encode(&point->z, &state->doubled, 1);
}

#endif
