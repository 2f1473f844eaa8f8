/* The functions of products.h from 32-bit multiplications, on ten limbs. */
#ifndef LATTICE_X25519_PRODUCTS_32_H
#define LATTICE_X25519_PRODUCTS_32_H

#include "field.h"

/*
 * The carries run in chains, each from an even limb. A second chain costs a few operations, and
 * halves the wait, which pays where there is no second group to work on meanwhile.
 */
INLINE bool starts_chain(int i) {
  return i == FIRST_COLUMN || (GROUP_LANES == 4 && i == 2);
}

typedef struct {
  wide running;
  wide into[FIELD_LIMBS]; /* what a chain's first limb has yet to take in, below 2^44 */
} carries;

/* Keeps limb i of a sum, and returns what carries into the next. 2^255 is 19. */
INLINE wide keep_limb(wide out[FIELD_LIMBS], int i, wide sum) {
  out[i] = sum & limb_mask(i);
  wide carry = sum >> limb_bits(i);
  return i == FIELD_LIMBS - 1 ? wide_times_19(carry) : carry;
}

INLINE void keep_column(wide out[FIELD_LIMBS], carries *c, int i, wide column) {
  c->running = keep_limb(out, i, starts_chain(i) ? column : wide_settled(column) + c->running);
  c->into[(i + 1) % FIELD_LIMBS] = c->running;
}

INLINE void join_chains(wide out[FIELD_LIMBS], const carries *c) {
  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i += 2) {
    if (starts_chain(i)) {
      out[i + 1] += keep_limb(out, i, out[i] + c->into[i]);
    }
  }
}

#define HALF_LIMBS (FIELD_LIMBS / 2)

/* Term k of a product modulo y^5 - 19. It is cheaper if 19 times each term of b fits 32 bits. */
INLINE wide half_column(const factor a[HALF_LIMBS], const factor b[HALF_LIMBS], int k,
                        bool has_room_for_19) {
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
  return has_room_for_19 || k == HALF_LIMBS - 1 ? sum : sum + wide_times_19(wrapped);
}

/*
 * Karatsuba's method. With y = 2^51, an element is even(y) + 2^26 * odd(y), and the product is
 * even * even + 2y * odd * odd + 2^26 * (sum * sum - even * even - odd * odd).
 * With sizes 4 and 3, 19 times a limb of b fits 32 bits, and no column reaches 2^63.1.
 */
GROUP_FUNCTION void group_multiply(wide out[FIELD_LIMBS], const limb_lane *a, const limb_lane *b) {
  assert_size(a, 4);
  assert_size(b, 3);
  factor x[HALF_LIMBS], y[HALF_LIMBS];
  UNROLL
  for (int parity = 0; parity < 2; parity++) {
    UNROLL
    for (int i = 0; i < HALF_LIMBS; i++) {
      x[i] = factor_load(a + 4 * (2 * i + parity));
      y[i] = factor_load(b + 4 * (2 * i + parity));
    }
    /* Parked in the output, so that each of the three products has all the registers. */
    UNROLL
    for (int k = 0; k < HALF_LIMBS; k++) {
      out[2 * k + parity] = half_column(x, y, k, true);
    }
    if (GROUP_LANES < 4) {
      forget_memory();
    }
  }
  UNROLL
  for (int i = 0; i < HALF_LIMBS; i++) {
    x[i] = factor_sum(factor_load(a + 8 * i), factor_load(a + 8 * i + 4));
    y[i] = factor_sum(factor_load(b + 8 * i), factor_load(b + 8 * i + 4));
  }
  carries c;
  wide odd = out[FIRST_COLUMN - 1];
  UNROLL
  for (int step = 0; step < HALF_LIMBS; step++) {
    int k = (FIRST_COLUMN / 2 + step) % HALF_LIMBS;
    wide even = out[2 * k], shifted = k ? odd : wide_times_19(odd);
    odd = out[2 * k + 1];
    keep_column(out, &c, 2 * k, even + shifted + shifted);
    wide both = half_column(x, y, k, false);
    keep_column(out, &c, 2 * k + 1, both - even - odd);
  }
  join_chains(out, &c);
}

/* Each pair of limbs is taken once. Only an odd limb, of 25 bits, is ever multiplied by 38. */
GROUP_FUNCTION void group_square(wide out[FIELD_LIMBS], const limb_lane *a) {
  assert_size(a, 3);
  factor limb[FIELD_LIMBS];
  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    limb[i] = factor_load(a + 4 * i);
  }
  carries c;
  UNROLL
  for (int step = 0; step < FIELD_LIMBS; step++) {
    int k = (FIRST_COLUMN + step) % FIELD_LIMBS;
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
    keep_column(out, &c, k, column);
  }
  join_chains(out, &c);
}

#if GROUP_LANES != 2 /* step_in_pairs.h has its own way */
/* The products are small, so one carry from each limb is enough. */
GROUP_FUNCTION void group_scale(wide out[FIELD_LIMBS], const limb_lane *a, const limb_lane *b) {
  assert_size(a, 4);
  wide carry = {0};
  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    wide next = keep_limb(out, i, wide_product(factor_load(a + 4 * i), factor_load(b)));
    out[i] += carry;
    carry = next;
  }
  out[0] += carry;
}
#endif

#endif
