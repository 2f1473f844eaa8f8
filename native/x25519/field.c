#include "field.h"
#include "bit_fields.h"
#include "inverse.h"

INLINE int limb_offset(int i) {
  return (51 * i + 1) / 2;
}

INLINE void assert_size(const limb_lane *group, uint64_t size) {
  for (int i = 0; i < FIELD_LIMBS; i++) {
    for (int lane = 0; lane < GROUP_LANES; lane++) {
      ASSERT(100 * (uint64_t)group[4 * i + lane] <= 101 * size << limb_bits(i));
    }
  }
}

/*
 * Limbs i and j meet in column i + j, times 2 if both are odd, and times 19 where the column wraps.
 * With sizes 4 and 3, 19 * b fits 32 bits and the largest column, the first, is below 2^62.6.
 */
NOINLINE void group_multiply(wide out[FIELD_LIMBS], const limb_lane *a, const limb_lane *b) {
  assert_size(a, 4);
  assert_size(b, 3);
  factor left[FIELD_LIMBS], right[2 * FIELD_LIMBS];
  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    left[i] = factor_load(a + 4 * i);
    right[FIELD_LIMBS + i] = factor_load(b + 4 * i);
    right[i] = factor_times(right[FIELD_LIMBS + i], 19);
  }
  wide carry = {0};
  UNROLL
  for (int pair = 0; pair < FIELD_LIMBS; pair += 2) {
    UNROLL
    for (int odd = 0; odd < 2; odd++) {
      const factor *partners = right + FIELD_LIMBS + pair + odd;
      wide sums[2];
      UNROLL
      for (int i = 0; i < FIELD_LIMBS; i++) {
        wide product = wide_product(left[i], partners[-i]);
        sums[i & 1] = i < 2 ? product : wide_settled(sums[i & 1] + product);
      }
      wide column = wide_settled(sums[0] + sums[1]);
      carry = keep_limb(out + pair, odd, (odd ? column : column + sums[1]) + carry);
    }
  }
  wrap_carry(out, carry);
}

/* Each pair of limbs is taken once. Only an odd limb, of 25 bits, is ever multiplied by 38. */
NOINLINE void group_square(wide out[FIELD_LIMBS], const limb_lane *a) {
  assert_size(a, 3);
  factor limb[FIELD_LIMBS];
  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    limb[i] = factor_load(a + 4 * i);
  }
  wide carry = {0};
  UNROLL
  for (int k = 0; k < FIELD_LIMBS; k++) {
    wide column = {0};
    UNROLL
    for (int i = 0; i < FIELD_LIMBS; i++) {
      int j = (k - i + FIELD_LIMBS) % FIELD_LIMBS;
      if (i <= j) {
        uint32_t weight = (i & j & 1 ? 2 : 1) * (i > k ? 19 : 1);
        column = wide_settled(column + wide_product(factor_times(limb[i], i < j ? 2 : 1),
                                                    factor_times(limb[j], weight)));
      }
    }
    carry = keep_limb(out, k, column + carry);
  }
  wrap_carry(out, carry);
}

NOINLINE void quad_multiply(quad *out, const quad *a, const quad *b) {
  static const lane_job jobs[4] = {LANE_PRODUCT, LANE_PRODUCT, LANE_PRODUCT, LANE_PRODUCT};
  quad_products products;
  quad_multiply_lanes(&products, a, b, jobs);
  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    out->limb[i] = product_limb(&products, i);
  }
}

NOINLINE void quad_add_subtract(quad *sum, quad *difference, const quad *a, const quad *b) {
  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    limbs x = a->limb[i], y = b->limb[i];
    sum->limb[i] = x + y;
    difference->limb[i] = x + twice_p(i) - y;
  }
}

NOINLINE void quad_exchange(quad *out, const quad *a, int distance) {
  for (int i = 0; i < FIELD_LIMBS; i++) {
    limbs v = a->limb[i];
    if (distance == 1) {
      out->limb[i] = LIMBS_SHUFFLE(v, v, 1, 0, 3, 2);
    } else {
      out->limb[i] = LIMBS_SHUFFLE(v, v, 2, 3, 0, 1);
    }
  }
}

NOINLINE void quad_set_small(quad *out, uint32_t value) {
  wipe_bytes(out, sizeof *out);
  out->limb[0] += value;
}

NOINLINE void quad_decode(quad *out, const uint8_t bytes[FIELD_BYTES]) {
  for (int i = 0; i < FIELD_LIMBS; i++) {
    out->limb[i] = (limbs){0} + read_bits(bytes, limb_offset(i), limb_bits(i));
  }
}

/* Adds a small number and carries through all limbs. Returns the multiple of 2^255 left over. */
static NOINLINE uint32_t carry_through(uint32_t limb[FIELD_LIMBS], uint32_t carry) {
  for (int i = 0; i < FIELD_LIMBS; i++) {
    carry += limb[i];
    limb[i] = carry & limb_mask(i);
    carry >>= limb_bits(i);
  }
  return carry;
}

NOINLINE void quad_encode(uint8_t bytes[FIELD_BYTES], const quad *a, int lane) {
  uint32_t limb[FIELD_LIMBS], trial[FIELD_LIMBS];
  for (int i = 0; i < FIELD_LIMBS; i++) {
    limb[i] = (uint32_t)((const limb_lane *)&a->limb[i])[lane];
  }
  /* With `wrapped` the value is below 2p, and it is at least p if 19 more would overflow. */
  uint32_t wrapped = 19 * carry_through(limb, 0);
  copy_bytes(trial, limb, sizeof trial);
  carry_through(limb, wrapped + 19 * carry_through(trial, wrapped + 19));
  write_bits(bytes, limb, FIELD_LIMBS, 51);
}

/* Inverts the product of all four, and multiplies each lane by the other three. */
NOINLINE void quad_invert(quad *out, const quad *a) {
  quad neighbour, pair, other_pair, all;
  quad_exchange(&neighbour, a, 1);
  quad_multiply(&pair, a, &neighbour);
  quad_exchange(&other_pair, &pair, 2);
  quad_multiply(&all, &pair, &other_pair);
  quad_multiply(out, &neighbour, &other_pair);

  uint8_t bytes[FIELD_BYTES];
  quad_encode(bytes, &all, 0);
  invert_modulo_p(bytes);
  quad_decode(&all, bytes);
  quad_multiply(out, out, &all);
}
