#include "multiply.h"

typedef union {
  uint32_t limb[NIST_MAX_LIMBS + 1][4];
  limb_rows vectors[(NIST_MAX_LIMBS + 1) * 16 / VEC_BYTES];
} stored_point;

/* In a row, vector v of multiple m + 1 is at v * WINDOW_MULTIPLES + m. */
INLINE size_t vectors_per_point(const nist_curve *curve) {
  return (size_t)(curve->field.limb_count + 1) / 2 * (32 / VEC_BYTES);
}

INLINE size_t window_count(const nist_curve *curve) {
  return curve->field.p.bits == 256 ? WINDOWS_FOR(256) : WINDOWS_FOR(384);
}

static NOINLINE void double_times(const nist_curve *curve, nist_point *p, int times) {
  while (times--) {
    nist_point_add(curve, p, p);
  }
}

/* Leaves the row's last multiple in `last`. */
static NOINLINE void fill_row(const nist_curve *curve, limb_rows *row, nist_point *last,
                              const nist_point *p) {
  stored_point stored;
  wipe_bytes(&stored, sizeof stored);
  copy_bytes(last, p, sizeof *p);
  for (size_t m = 0; m < WINDOW_MULTIPLES; m++) {
    if (m > 0) {
      nist_point_add(curve, last, p);
    }
    for (int i = 0; i < curve->field.limb_count; i++) {
      limbs_store(stored.limb[i], last->limb[i]);
    }
    for (size_t v = 0; v < vectors_per_point(curve); v++) {
      row[v * WINDOW_MULTIPLES + m] = stored.vectors[v];
    }
  }
}

/* Reads the whole row, whichever multiple is wanted. */
static NOINLINE void look_up(const nist_curve *curve, nist_point *out, const limb_rows *row,
                             signed_digit digit) {
  uint32_t wanted[4];
  limbs_store(wanted, (limbs){0} + digit.magnitude);
  limb_rows masks[WINDOW_MULTIPLES];
  for (uint32_t m = 0; m < WINDOW_MULTIPLES; m++) {
    masks[m] = limb_rows_equal(wanted, m + 1);
  }
  stored_point found;
  for (size_t v = 0; v < vectors_per_point(curve); v++, row += WINDOW_MULTIPLES) {
    limb_rows kept = {0};
    UNROLL
    for (size_t m = 0; m < WINDOW_MULTIPLES; m++) {
      kept |= row[m] & masks[m];
    }
    found.vectors[v] = kept;
  }
  /* A zero digit found nothing, and stands for the point at infinity (0, Y, 0). */
  found.limb[0][1] |= ~nonzero_mask(digit.magnitude) & 1;
  for (int i = 0; i < curve->field.limb_count; i++) {
    out->limb[i] = limbs_load(found.limb[i]);
  }
  nist_point_negate_if(curve, out, digit.negative);
}

/* Horner's rule over the windows of one row, for all rows at once. */
static NOINLINE void sum_windows(const nist_curve *curve, nist_point *sum, const limb_rows *rows,
                                 size_t windows_per_row, const number *scalar) {
  wipe_bytes(sum, sizeof *sum);
  sum->limb[0][1] = 1;
  for (size_t first = windows_per_row; first-- > 0;) {
    const limb_rows *row = rows;
    for (size_t window = first; window < window_count(curve); window += windows_per_row) {
      nist_point multiple;
      look_up(curve, &multiple, row, scalar_digit(scalar, window));
      nist_point_add(curve, sum, &multiple);
      row += vectors_per_point(curve) * WINDOW_MULTIPLES;
    }
    double_times(curve, sum, first > 0 ? WINDOW_BITS : 0);
  }
}

void nist_fill_table(const nist_curve *curve, limb_rows *table, const nist_point *p) {
  nist_point unit, last;
  copy_bytes(&unit, p, sizeof unit);
  for (size_t window = 0; window < window_count(curve); window += NIST_WINDOWS_PER_ROW) {
    fill_row(curve, table, &last, &unit);
    double_times(curve, &last, WINDOW_BITS * NIST_WINDOWS_PER_ROW - (WINDOW_BITS - 1));
    copy_bytes(&unit, &last, sizeof unit);
    table += vectors_per_point(curve) * WINDOW_MULTIPLES;
  }
}

void nist_multiply_table(const nist_curve *curve, nist_point *out, const limb_rows *table,
                         const number *scalar) {
  sum_windows(curve, out, table, NIST_WINDOWS_PER_ROW, scalar);
}

NOINLINE void nist_multiply_point(const nist_curve *curve, nist_point *p, const number *scalar) {
  limb_rows row[NIST_ROW_BYTES(384) / sizeof(limb_rows)];
  nist_point last;
  fill_row(curve, row, &last, p);
  sum_windows(curve, p, row, window_count(curve), scalar);
}
