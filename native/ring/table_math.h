/*
 * Scalar arithmetic on public numbers, for building tables. It uses no division instruction, so
 * that a scan of the binaries can insist on finding none.
 */
#ifndef LATTICE_TABLE_MATH_H
#define LATTICE_TABLE_MATH_H

#include "modular.h"

typedef struct {
  uint32_t q;
  uint64_t reciprocal; /* just above 2^44 / q */
} field;

void field_setup(field *f, uint32_t q);

/* floor(x / q), for x < q * 2^16. */
uint32_t field_quotient(const field *f, uint32_t x);

/* a * b mod q, for a < q and b < 2^16. */
uint32_t field_mul(const field *f, uint32_t a, uint32_t b);

uint32_t field_power(const field *f, uint32_t base, uint32_t exponent);

/* q must be prime. */
uint32_t field_invert(const field *f, uint32_t a);

/* 2^16 mod q: the factor that a Montgomery product removes. */
INLINE uint32_t field_montgomery_factor(const field *f) {
  return field_mul(f, 2, 1 << 15);
}

void modulus_setup(modulus *mod, const field *f);

/* Sets one lane of a twiddle, or all of them, to w < q. */
void twiddle_set_lane(twiddle *t, size_t lane, const field *f, uint32_t w);
void twiddle_set(twiddle *t, const field *f, uint32_t w);

/* The most that `mul_twiddle` and `reduce` can return in size, for inputs within `bound`. */
int32_t twiddle_bound(const field *f, int32_t bound);
int32_t reduce_bound(const field *f, int32_t bound);

uint32_t reverse_bits(uint32_t value, uint32_t count);

#endif
