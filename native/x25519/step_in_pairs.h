/*
 * A step of ladder.c for a multiplier of two lanes. Eight products make four pairs. The other two
 * have a factor that never changes: x_1's product fills both lanes by itself, and a24's runs on the
 * scalar units, which are otherwise idle. The order lets each result settle while another is made.
 */
#ifndef LATTICE_X25519_STEP_IN_PAIRS_H
#define LATTICE_X25519_STEP_IN_PAIRS_H

#include "products.h"

/* Seen as `limbs`, a pair's limb i has its two numbers in lanes 0 and 2. */
#define PAIR_SHUFFLE(a, b, ...) LIMBS_SHUFFLE((limbs)(a), (limbs)(b), __VA_ARGS__)

typedef struct {
  quad_products points; /* lane 3 is z_3 before its factor x_1 */
  limb_lane z_3[FIELD_LIMBS];
  /* What limb j of a factor adds to columns k and k + 1 of its product with x_1, at 10 + k - j. */
  limb_lane x_1[2 * FIELD_LIMBS - 1][2];
  quad offsets; /* what `add_or_subtract` adds to a complement */
} ladder;

#define MIDDLE_LANES ((limbs){0, LANE_SET, LANE_SET, 0})

/* Limb i of a + b in the outer lanes and a - b in the middle ones, of size 3 from size 1. */
INLINE limbs add_or_subtract(const ladder *state, limbs a, limbs b, int i) {
  return a + (b ^ MIDDLE_LANES) + state->offsets.limb[i];
}

INLINE void ladder_start(ladder *state, const quad *x_1) {
  for (int i = 0; i < FIELD_LIMBS; i++) {
    state->z_3[i] = i == 0;
    state->offsets.limb[i] = MIDDLE_LANES & (twice_p(i) + 1);
  }
  for (int at = 0; at < 2 * FIELD_LIMBS - 1; at++) {
    for (int lane = 0; lane < 2; lane++) {
      /* A limb that wraps round counts 19 times, and the product of two odd limbs twice. */
      int i = at + lane;
      limb_lane weight = (i < FIELD_LIMBS ? 19 : 1) << (at & i & 1);
      state->x_1[at][lane] = weight * x_1->limb[i < FIELD_LIMBS ? i : i - FIELD_LIMBS][0];
    }
  }
}

/* z_3 = x_1 * (DA - CB)^2, of size 1, two columns at a time. No column reaches 2^60. */
static NOINLINE void multiply_by_x_1(ladder *state) {
  factor square[FIELD_LIMBS];
  UNROLL
  for (int j = 0; j < FIELD_LIMBS; j++) {
    square[j] = factor_splat(((const limb_lane *)&state->points.group[1][j])[2]);
  }
  uint64_t carry = 0;
  UNROLL
  for (int step = 0; step < FIELD_LIMBS; step += 2) {
    int k = (FIRST_COLUMN + step) % FIELD_LIMBS;
    wide columns = {0};
    UNROLL
    for (int j = 0; j < FIELD_LIMBS; j++) {
      factor weights = factor_load(state->x_1[FIELD_LIMBS + k - j]);
      columns = wide_settled(columns + wide_product(square[j], weights));
    }
    UNROLL
    for (int i = k; i < k + 2; i++) {
      carry += columns[i - k];
      state->z_3[i] = carry & limb_mask(i);
      carry = (carry >> limb_bits(i)) * (i == FIELD_LIMBS - 1 ? 19 : 1);
    }
  }
  carry += state->z_3[FIRST_COLUMN];
  state->z_3[FIRST_COLUMN] = carry & limb_mask(FIRST_COLUMN);
  state->z_3[FIRST_COLUMN + 1] += carry >> limb_bits(FIRST_COLUMN);
}

/* From (AA, BB), the factors of x_2 and z_2: (AA, E, BB, AA + a24 * E), of sizes 1, 3, 1 and 2. */
INLINE void doubling_factors(quad *out, const wide squares[FIELD_LIMBS]) {
  uint64_t (*halves)[2] = (void *)out, carry = 0;
  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    uint64_t aa = ((const uint64_t *)&squares[i])[0], bb = ((const uint64_t *)&squares[i])[1];
    uint64_t e = aa + twice_p(i) - bb;
    carry += aa + A24 * e;
    halves[i][0] = aa | e << 32;
    halves[i][1] = bb | (carry & limb_mask(i)) << 32;
    carry >>= limb_bits(i);
  }
  halves[0][1] += 19 * carry << 32;
  forget_memory();
}

static NOINLINE void ladder_step(ladder *state, uint32_t swap) {
  const limbs swap_mask = limbs_mask(swap);
  wide *doubled = state->points.group[0], *summed = state->points.group[1];
  wide squares[FIELD_LIMBS], crossed[FIELD_LIMBS];
  quad both, chosen, factors;
  const limb_lane *both_lanes = (const limb_lane *)&both;

  for (int i = 0; i < FIELD_LIMBS; i++) {
    limbs x = PAIR_SHUFFLE(doubled[i], summed[i], 0, 0, 4, 4);
    limbs z = PAIR_SHUFFLE(doubled[i], limbs_splat(state->z_3[i]), 2, 2, 4, 4);
    limbs v = both.limb[i] = add_or_subtract(state, x, z, i); /* A, B, D, C */
    chosen.limb[i] = v ^ (swap_mask & (v ^ LIMBS_SHUFFLE(v, v, 3, 2, 1, 0)));
  }
  group_square(squares, (const limb_lane *)&chosen);   /* AA, BB */
  group_multiply(crossed, both_lanes, both_lanes + 2); /* DA, CB */
  doubling_factors(&factors, squares);

  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    limbs da = PAIR_SHUFFLE(crossed[i], crossed[i], 0, 0, 0, 0);
    limbs cb = PAIR_SHUFFLE(crossed[i], crossed[i], 2, 2, 2, 2);
    both.limb[i] = add_or_subtract(state, da, cb, i);
  }
  group_square(summed, both_lanes); /* (DA + CB)^2, (DA - CB)^2 */
  group_multiply(doubled, (const limb_lane *)&factors, (const limb_lane *)&factors + 2);
  multiply_by_x_1(state);
}

#endif
