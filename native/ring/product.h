/*
 * Products of transformed polynomials in column order: remainder by remainder, modulo X^m - gamma.
 */
#ifndef LATTICE_PRODUCT_H
#define LATTICE_PRODUCT_H

#include "ring.h"

/* No ring with m > 1 has more remainders in a column. */
#define MAX_REMAINDER_ROWS 16

/* One operand is multiplied by 2^16, which the Montgomery reduction removes again. */
typedef struct {
  twiddle montgomery;
  twiddle montgomery_gamma[MAX_REMAINDER_ROWS * RING_ROW_VECTORS];
  bool folds;            /* whether m * q^2 is too large for an unreduced sum */
  uint32_t fold_factors; /* 1 in the lower half, and 2^16 mod q in the upper */
} product_tables;

void product_setup(product_tables *tables, const ring *r);

/* The stack that `ring_multiply` needs, beyond a few registers' worth. */
size_t product_stack_bytes(const ring *r);

/* |a| <= q and any b; |out| <= q. `out` may be either input. */
void ring_multiply(const ring *r, const product_tables *tables, int16_t *out, const int16_t *a_hat,
                   const int16_t *b_hat);

#endif
