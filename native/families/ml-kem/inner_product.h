/*
 * Inner products of vectors of ML-KEM polynomials (FIPS 203, algorithms 11 and 12). They work in
 * the standard's own order, where the two coefficients of a remainder share a 32-bit lane, so the
 * matrix is used just as it is sampled.
 */
#ifndef LATTICE_INNER_PRODUCT_H
#define LATTICE_INNER_PRODUCT_H

#include "ring/ring.h"

#define ML_KEM_N 256
#define ML_KEM_VECTORS (ML_KEM_N / LANES16)

typedef int16_t ml_kem_poly[ML_KEM_N];

typedef struct {
  modulus mod;
  twiddle montgomery;                       /* 2^16 */
  twiddle montgomery_gamma[ML_KEM_VECTORS]; /* 2^16 in even lanes, 2^16 * gamma in odd ones */
} inner_product_tables;

/*
 * For each remainder b0 + b1 X of a polynomial, the pairs (b0, gamma b1) and (b1, b0), times 2^16.
 */
typedef struct {
  vec pairs[ML_KEM_VECTORS][2];
} multiplier;

void inner_product_setup(inner_product_tables *tables, const ring *r);

/* Any b_hat. */
void multiplier_prepare(const inner_product_tables *tables, multiplier *out,
                        const ml_kem_poly b_hat);

/* The sum over j < rank of a_hat[j * step] times b[j]. |a_hat| < q and rank <= 4; |out| < q. */
void inner_product(const inner_product_tables *tables, ml_kem_poly out, const ml_kem_poly *a_hat,
                   size_t step, const multiplier *b, size_t rank);

#endif
