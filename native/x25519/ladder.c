/* The lanes hold (x2, z2, x3, z3), and the letters are those of RFC 7748, section 5. */
#include "ladder.h"

#define A24_PLUS_ONE 121666

/* Limb i of (a + b, a - b, c + d, c - d), of size 3, from (a, b, c, d) of size 1. */
INLINE limbs sums_and_differences(limbs v, int i) {
  const limbs subtracted = {0, ~(limb_lane)0, 0, ~(limb_lane)0};
  return limbs_swap_neighbours(v) + (v ^ subtracted) + (subtracted & (twice_p(i) + 1));
}

/* (0, (a24 + 1) * lane 1, anything, anything) of size 1, from size 3. */
INLINE void scale_by_curve_constant(quad_products *out, const quad *a) {
  static const limbs constants = {0, A24_PLUS_ONE, 0, 0};
  UNROLL
  for (int first = 0; first < 4; first += GROUP_LANES) {
    wide *group = out->group[first / GROUP_LANES], carry = {0};
    factor constant = factor_load((const limb_lane *)&constants + first);
    bool has_lane_1 = first <= 1 && 1 < first + GROUP_LANES;
    UNROLL
    for (int i = 0; i < FIELD_LIMBS; i++) {
      factor limb = factor_load((const limb_lane *)&a->limb[i] + first);
      carry = keep_limb(group, i, has_lane_1 ? wide_product(limb, constant) + carry : carry);
    }
    wrap_carry(group, carry);
  }
}

/*
 * Swaps the points if `swap` is 1, then doubles the first and adds it to the second. Only the
 * doubling needs the swap, since the sum is the same either way.
 */
static NOINLINE void ladder_step(quad_products *points, const quad *one_and_x1, uint32_t swap) {
  static const lane_job first[4] = {LANE_SQUARE, LANE_SQUARE, LANE_PRODUCT, LANE_PRODUCT};
  static const lane_job second[4] = {LANE_UNUSED, LANE_UNUSED, LANE_SQUARE, LANE_SQUARE};
  static const lane_job third[4] = {LANE_PRODUCT, LANE_PRODUCT, LANE_BY_ONE, LANE_PRODUCT};
  quad left, right, mixed;
  quad_products products, squares, scaled;

  limbs swap_mask = (limbs){1, 1, 0, 0} * opaque(0 - swap);
  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    limbs v = sums_and_differences(product_limb(points, i), i);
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
    left.limb[i] = LIMBS_SHUFFLE(bb_and_e, one_and_x1->limb[i], 0, 1, 6, 7); /* BB, E, 1, x1 */
    right.limb[i] = v;
  }
  quad_multiply_lanes(&squares, &mixed, &mixed, second);
  scale_by_curve_constant(&scaled, &mixed);

  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    limbs v = right.limb[i] + product_limb(&scaled, i); /* AA, AA + a24 * E */
    right.limb[i] = LIMBS_SHUFFLE(v, product_limb(&squares, i), 0, 1, 6, 7);
  }
  quad_multiply_lanes(points, &left, &right, third);
}

NOINLINE void ladder_multiply(quad *result, const uint8_t *scalar, int scalar_bits,
                              const uint8_t point[FIELD_BYTES]) {
  quad x1, one_and_x1, start, ones;
  quad_decode(&x1, point);
  quad_set_small(&ones, 1);
  for (int i = 0; i < FIELD_LIMBS; i++) {
    one_and_x1.limb[i] = LIMBS_SHUFFLE(ones.limb[i], x1.limb[i], 0, 1, 2, 7);
    start.limb[i] = LIMBS_SHUFFLE(ones.limb[i], x1.limb[i], 0, 1, 6, 3);
  }
  start.limb[0][1] = 0; /* 1, 0, x1, 1 */
  static const lane_job by_one[4] = {LANE_BY_ONE, LANE_BY_ONE, LANE_BY_ONE, LANE_BY_ONE};
  quad_products points;
  quad_multiply_lanes(&points, &ones, &start, by_one);

  /* The last bit is 0, so the points end up in their first order. */
  uint32_t swapped = 0;
  for (int position = scalar_bits - 1; position >= 0; position--) {
    uint32_t bit = scalar[position >> 3] >> (position & 7) & 1;
    ladder_step(&points, &one_and_x1, opaque(bit ^ swapped));
    swapped = bit;
  }
  for (int i = 0; i < FIELD_LIMBS; i++) {
    result->limb[i] = product_limb(&points, i);
  }
}
