/*
 * Multiplies a point by a secret scalar, in signed windows. A row holds the first multiples of a
 * point, and serves several neighbouring windows, with doublings between them. A table has a row
 * for every few windows; without one, a single row serves them all.
 */
#ifndef LATTICE_NIST_MULTIPLY_H
#define LATTICE_NIST_MULTIPLY_H

#include "curve/digits.h"
#include "point.h"

#define NIST_WINDOWS_PER_ROW 4

/* A row's points have 32-bit lanes, and an even number of limbs so that they fill whole vectors. */
#define NIST_ROW_BYTES(bits) (WINDOW_MULTIPLES * 32 * ((NIST_LIMBS_FOR(bits) + 1) / 2))
#define NIST_TABLE_BYTES(bits)                                                                     \
  (NIST_ROW_BYTES(bits) * ((WINDOWS_FOR(bits) - 1) / NIST_WINDOWS_PER_ROW + 1))

void nist_fill_table(const nist_curve *curve, limb_rows *table, const nist_point *p);

/* out = scalar * the table's point. The scalar is below 2^bits. */
void nist_multiply_table(const nist_curve *curve, nist_point *out, const limb_rows *table,
                         const number *scalar);

/* p = scalar * p. The scalar is below 2^bits. */
void nist_multiply_point(const nist_curve *curve, nist_point *p, const number *scalar);

#endif
