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

#define HALF_LIMBS (FIELD_LIMBS / 2)

/* Multiplies polynomials modulo y^5 - 19. It is cheaper if 19 times each term of b fits 32 bits. */
INLINE void multiply_halves(wide out[HALF_LIMBS], const factor a[HALF_LIMBS],
                            const factor b[HALF_LIMBS], bool has_room_for_19) {
  UNROLL
  for (int k = 0; k < HALF_LIMBS; k++) {
    wide sum = wide_product(a[0], b[k]), wrapped = {0};
    UNROLL
    for (int i = 1; i < HALF_LIMBS; i++) {
      factor partner = b[(k - i + HALF_LIMBS) % HALF_LIMBS];
      if (i <= k || has_room_for_19) {
        sum = wide_settled(sum + wide_product(a[i], factor_times(partner, i <= k ? 1 : 19)));
      } else {
        wrapped = wide_settled(wrapped + wide_product(a[i], partner));
      }
    }
    out[k] = has_room_for_19 || k == HALF_LIMBS - 1 ? sum : sum + wide_times_19(wrapped);
  }
}

/*
 * Karatsuba's method. With y = 2^51, an element is even(y) + 2^26 * odd(y), and the product is
 * even * even + 2y * odd * odd + 2^26 * (sum * sum - even * even - odd * odd).
 * With sizes 4 and 3, 19 times a limb of b fits 32 bits, and no column reaches 2^63.1.
 */
NOINLINE void group_multiply(wide out[FIELD_LIMBS], const limb_lane *a, const limb_lane *b) {
  assert_size(a, 4);
  assert_size(b, 3);
  wide even[HALF_LIMBS], odd[HALF_LIMBS], both[HALF_LIMBS];
  factor x[HALF_LIMBS], y[HALF_LIMBS];
  UNROLL
  for (int parity = 0; parity < 2; parity++) {
    UNROLL
    for (int i = 0; i < HALF_LIMBS; i++) {
      x[i] = factor_load(a + 4 * (2 * i + parity));
      y[i] = factor_load(b + 4 * (2 * i + parity));
    }
    /* Parked in the output, so that each of the three products has all the registers. */
    multiply_halves(out + parity * HALF_LIMBS, x, y, true);
    forget_memory();
  }
  UNROLL
  for (int i = 0; i < HALF_LIMBS; i++) {
    x[i] = factor_sum(factor_load(a + 8 * i), factor_load(a + 8 * i + 4));
    y[i] = factor_sum(factor_load(b + 8 * i), factor_load(b + 8 * i + 4));
  }
  multiply_halves(both, x, y, false);
  UNROLL
  for (int i = 0; i < HALF_LIMBS; i++) {
    even[i] = out[i];
    odd[i] = out[HALF_LIMBS + i];
  }
  wide carry = {0};
  UNROLL
  for (int k = 0; k < HALF_LIMBS; k++) {
    wide shifted = k ? odd[k - 1] : wide_times_19(odd[HALF_LIMBS - 1]);
    carry = keep_limb(out, 2 * k, wide_settled(even[k] + shifted + shifted) + carry);
    carry = keep_limb(out, 2 * k + 1, wide_settled(both[k] - even[k] - odd[k]) + carry);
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
      out->limb[i] = limbs_swap_neighbours(v);
    } else {
      out->limb[i] = limbs_swap_halves(v);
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
