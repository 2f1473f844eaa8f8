/* The arithmetic of field.h that is particular to five limbs. */
#ifndef LATTICE_X25519_FIVE_LIMBS_H
#define LATTICE_X25519_FIVE_LIMBS_H

#include "element.h"

/*
 * The multiplier adds a bias at each call, which is taken off once for each limb. `calls` has a hex
 * digit for each of the ten columns, from the right, that counts the calls made for it.
 */
#define CALLS(calls, k) ((uint64_t)(calls) << 4 >> 4 * ((k) + 1) & 15)
#define COLUMN_BIAS(calls, k) (CALLS(calls, k) * LOW_BIAS + CALLS(calls, (k) - 1) * HIGH_BIAS)
#define LIMB_BIAS(calls, i) (0 - COLUMN_BIAS(calls, i) - 19 * COLUMN_BIAS(calls, (i) + 5))
#define BIASES(calls)                                                                              \
  {LIMB_BIAS(calls, 0), LIMB_BIAS(calls, 1), LIMB_BIAS(calls, 2), LIMB_BIAS(calls, 3),             \
   LIMB_BIAS(calls, 4)}

/* The sum of the products a[i] * b[k - i], as its two halves. */
typedef struct {
  lanes64 low, high;
} halves;

/* Takes each i from `first` up to but not including `end`, two at a time. */
INLINE halves sum_products(const operand *a, const operand *b, int k, int first, int end) {
  halves sum = {lanes64_splat(0), lanes64_splat(0)};
  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    if (i < first || i >= end || (i - first) % 2) {
      continue;
    }
    if (i + 1 < end) {
      add_two_products(&sum.low, &sum.high, a[i], b[k - i], a[i + 1], b[k - i - 1]);
    } else {
      add_product(&sum.low, &sum.high, a[i], b[k - i]);
    }
  }
  return sum;
}

INLINE halves product_column(const operand *a, const operand *b, int k) {
  return sum_products(a, b, k, k < FIELD_LIMBS ? 0 : k - 4, k < FIELD_LIMBS ? k + 1 : FIELD_LIMBS);
}

#if SIGNED_OPERANDS

#define SQUARE_CALLS 0x0111222111

/* Each pair of unlike limbs is taken once, with one of them doubled. */
INLINE halves square_column(const operand *a, int k) {
  halves sum = {lanes64_splat(0), lanes64_splat(0)};
  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    int j = k - i;
    if (j == i + 2 && j < FIELD_LIMBS) {
      add_two_products(&sum.low, &sum.high, operand_doubled(a[i]), a[j], a[i + 1], a[i + 1]);
    } else if (j > i && j < FIELD_LIMBS) {
      add_product(&sum.low, &sum.high, operand_doubled(a[i]), a[j]);
    } else if (j == i && (i == 0 || i == 4)) {
      add_product(&sum.low, &sum.high, a[i], a[i]);
    }
  }
  return sum;
}

#else

#define SQUARE_CALLS 0x0123232321

/* Each pair of unlike limbs is taken once. Twice a limb is no operand, so their sums are doubled. */
INLINE halves square_column(const operand *a, int k) {
  halves sum = sum_products(a, a, k, k < FIELD_LIMBS ? 0 : k - 4, (k + 1) / 2);
  sum.low += sum.low;
  sum.high += sum.high;
  if (k % 2 == 0 && k < 9) {
    add_product(&sum.low, &sum.high, a[k / 2], a[k / 2]);
  }
  return sum;
}

#endif

INLINE lanes64 joined(halves column, halves before) {
  return column.low + weighted_high(before.high);
}

/* 2^255 is 19, so limb i gathers columns i and i + 5. Going in that order keeps few sums live. */
INLINE void sum_columns(field_element *out, const operand *a, const operand *b, bool is_square,
                        const uint64_t biases[FIELD_LIMBS]) {
  halves middle = is_square ? square_column(a, 4) : product_column(a, b, 4);
  halves lower = {lanes64_splat(0), lanes64_splat(0)}, upper = middle;
  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    halves next_upper = is_square ? square_column(a, i + 5) : product_column(a, b, i + 5);
    halves next_lower = i == 4 ? middle : is_square ? square_column(a, i) : product_column(a, b, i);
    lanes64 unwrapped = lanes64_settled(joined(next_lower, lower) + lanes64_constant(&biases[i]));
    out->limb[i] = lanes64_in_order(lanes64_add_19_times(unwrapped, joined(next_upper, upper)));
    lower = next_lower;
    upper = next_upper;
  }
}

FIELD_FUNCTION void field_multiply(field_element *out, const field_factor *a,
                                   const field_factor *b) {
  static const uint64_t biases[] = BIASES(0x0112232211);
  sum_columns(out, a->limb, b->limb, false, biases);
}

FIELD_FUNCTION void field_square(field_element *out, const field_factor *a) {
  static const uint64_t biases[] = BIASES(SQUARE_CALLS);
  field_factor x = *a;
  sum_columns(out, x.limb, x.limb, true, biases);
}

#endif
