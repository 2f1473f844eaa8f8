/* The arithmetic of field.h that is particular to ten limbs. */
#ifndef LATTICE_X25519_TEN_LIMBS_H
#define LATTICE_X25519_TEN_LIMBS_H

#include "element.h"

/* These are too long to gain from inlining. A module keeps only one copy of equal functions. */
#if defined(INLINE_FIELD) && LANES64 == 1
#define PRODUCT_FUNCTION static NOINLINE __attribute__((unused))
#else
#define PRODUCT_FUNCTION FIELD_FUNCTION
#endif

INLINE void close_carries(field_element *out, lanes64 carry) {
  out->limb[FIRST_COLUMN + 1] += keep_limb(out, FIRST_COLUMN, out->limb[FIRST_COLUMN] + carry);
}

#define HALF_LIMBS (FIELD_LIMBS / 2)

/* Term k of a product modulo y^5 - 19. It is cheaper if 19 times each term of b fits 32 bits. */
INLINE lanes64 half_column(const operand a[HALF_LIMBS], const operand b[HALF_LIMBS], int k,
                           bool has_room_for_19) {
  lanes64 sum = operand_product(a[0], b[k]), wrapped = lanes64_splat(0);
  UNROLL
  for (int i = 1; i < HALF_LIMBS; i++) {
    operand partner = b[(k - i + HALF_LIMBS) % HALF_LIMBS];
    if (i <= k || has_room_for_19) {
      sum = lanes64_settled(sum + operand_product(a[i], operand_times(partner, i <= k ? 1 : 19)));
    } else {
      wrapped = lanes64_settled(wrapped + operand_product(a[i], partner));
    }
  }
  return has_room_for_19 || k == HALF_LIMBS - 1 ? sum : lanes64_add_19_times(sum, wrapped);
}

/*
 * Karatsuba's method. With y = 2^51, an element is even(y) + 2^26 * odd(y), and the product is
 * even * even + 2y * odd * odd + 2^26 * (sum * sum - even * even - odd * odd).
 */
PRODUCT_FUNCTION void field_multiply(field_element *out, const field_factor *a,
                                     const field_factor *b) {
  operand x[HALF_LIMBS], y[HALF_LIMBS];
  UNROLL
  for (int parity = 0; parity < 2; parity++) {
    UNROLL
    for (int i = 0; i < HALF_LIMBS; i++) {
      x[i] = a->limb[2 * i + parity];
      y[i] = b->limb[2 * i + parity];
    }
    /* Parked in the output, so that each of the three products has all the registers. */
    UNROLL
    for (int k = 0; k < HALF_LIMBS; k++) {
      out->limb[2 * k + parity] = half_column(x, y, k, true);
    }
    forget_memory();
  }
  UNROLL
  for (int i = 0; i < HALF_LIMBS; i++) {
    x[i] = operand_sum(a->limb[2 * i], a->limb[2 * i + 1]);
    y[i] = operand_sum(b->limb[2 * i], b->limb[2 * i + 1]);
  }
  lanes64 carry = lanes64_splat(0), odd = out->limb[FIRST_COLUMN - 1];
  UNROLL
  for (int step = 0; step < HALF_LIMBS; step++) {
    int k = (FIRST_COLUMN / 2 + step) % HALF_LIMBS;
    lanes64 even = out->limb[2 * k],
            shifted = k ? odd : lanes64_add_19_times(lanes64_splat(0), odd);
    odd = out->limb[2 * k + 1];
    carry = keep_limb(out, 2 * k, lanes64_settled(even + shifted + shifted) + carry);
    lanes64 crossed = lanes64_without(half_column(x, y, k, false), even + odd);
    carry = keep_limb(out, 2 * k + 1, lanes64_settled(crossed) + carry);
  }
  close_carries(out, carry);
}

/* Each pair of limbs is taken once. Only an odd limb, of 25 bits, is ever multiplied by 38. */
PRODUCT_FUNCTION void field_square(field_element *out, const field_factor *a) {
  operand limb[FIELD_LIMBS];
  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    limb[i] = a->limb[i];
  }
  lanes64 carry = lanes64_splat(0);
  UNROLL
  for (int step = 0; step < FIELD_LIMBS; step++) {
    int k = (FIRST_COLUMN + step) % FIELD_LIMBS;
    lanes64 column = lanes64_splat(0);
    UNROLL
    for (int i = 0; i < FIELD_LIMBS; i++) {
      int j = (k - i + FIELD_LIMBS) % FIELD_LIMBS;
      if (i <= j) {
        uint32_t weight = (i & j & 1 ? 2 : 1) * (i > k ? 19 : 1);
        operand left = operand_times(limb[i], i < j ? 2 : 1);
        column = lanes64_settled(column + operand_product(left, operand_times(limb[j], weight)));
      }
    }
    carry = keep_limb(out, k, column + carry);
  }
  close_carries(out, carry);
}

#endif
