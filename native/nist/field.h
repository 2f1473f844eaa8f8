/*
 * Arithmetic modulo the primes of P-256 and P-384, on four elements side by side. An element has 10
 * or 15 unsigned limbs of 27 bits, and is in Montgomery's form: x is held as xR, for
 * R = 2^(27 * limbs), which is over 2^14 p. Its ranges are:
 *
 *   a product    limbs below 2^27        value below 1.5p
 *   carried      limbs below 2^27 + 32   value below 64p
 */
#ifndef LATTICE_NIST_FIELD_H
#define LATTICE_NIST_FIELD_H

#include "curve/inverse.h"
#include "simd/limbs.h"

#define NIST_LIMB_BITS 27
#define NIST_LIMB_MASK ((1u << NIST_LIMB_BITS) - 1)
#define NIST_LIMBS_FOR(bits) ((bits) / NIST_LIMB_BITS + 1)
#define NIST_MAX_LIMBS NIST_LIMBS_FOR(384)

typedef struct {
  limbs limb[NIST_MAX_LIMBS];
} nist_quad;

typedef struct {
  nist_quad zero; /* 32p, with each limb but the last between 15 and 16 times 2^27 */
  nist_quad r_squared;
  prime p;
  int limb_count;
} nist_field;

/* `bits` is 256 or 384. */
void nist_field_setup(nist_field *field, uint32_t bits);

/*
 * Multiplies the first `lanes` lanes, 2 or 4, and leaves anything in the rest. Limbs are below
 * 2^28 + 64, and the values' product is below 2^13 p^2. May work in place.
 */
void nist_multiply(const nist_field *field, nist_quad *out, const nist_quad *a, const nist_quad *b,
                   int lanes);

/* Makes a product of a number below 2^384 or 2^256, in every lane. */
void nist_decode(const nist_field *field, nist_quad *out, const number *x);

/* Writes one lane, a product or carried, fully reduced. */
void nist_encode(const nist_field *field, number *out, const nist_quad *a, int lane);

/* Limb i of one lane, in every lane. */
INLINE limbs nist_lane(const nist_quad *a, int i, int lane) {
  return (limbs){0} + ((const limb_lane *)&a->limb[i])[lane];
}

/*
 * Limb i of the carried form of a combination of products, in which neither the added nor the
 * subtracted ones number more than 14. Call it for each limb in turn, with `carry` at first zero.
 */
INLINE limbs nist_carry(const nist_field *field, int i, limbs combination, limbs *carry) {
  limbs positive = combination + field->zero.limb[i];
  limbs kept = (positive & NIST_LIMB_MASK) + *carry;
  *carry = positive >> NIST_LIMB_BITS;
  return kept;
}

#endif
