/*
 * Numbers modulo p = 2^255 - 19, one in each lane of a vector. They have five limbs of 51 bits where
 * the multiplier takes that many, and otherwise ten, of 26 and 25 bits in turn.
 *
 * Elements are added, and factors are multiplied. Carries are made once on the way round: with five
 * limbs as an element becomes a factor, and with ten at the end of a product.
 *
 * Five limbs have room for any short sum of products. Ten are tight, so comments give a size: each
 * limb is at most about size * 2^(its bits). tests/evidence/bounds.test.ts proves that every limb
 * fits, in every form.
 */
#ifndef LATTICE_X25519_ELEMENT_H
#define LATTICE_X25519_ELEMENT_H

#include "curve/number.h"
#include "simd/lanes64.h"

#define FIELD_LIMBS (MULTIPLIER_BITS == 52 ? 5 : 10)
#define FACTOR_ROWS (int)(FIELD_LIMBS * sizeof(operand) / sizeof(operand_row))

typedef struct {
  lanes64 limb[FIELD_LIMBS];
} field_element;

typedef union {
  operand limb[FIELD_LIMBS];
  operand_row rows[FACTOR_ROWS];
} field_factor;

/* x / z, where both are below p. */
typedef struct {
  number x, z;
} fraction;

INLINE int limb_offset(int i) {
  return FIELD_LIMBS == 5 ? 51 * i : (51 * i + 1) / 2;
}

INLINE int limb_bits(int i) {
  return FIELD_LIMBS == 5 ? 51 : 26 - (i & 1);
}

INLINE uint64_t limb_mask(int i) {
  return ((uint64_t)1 << limb_bits(i)) - 1;
}

INLINE uint64_t limb_of_p(int i) {
  return limb_mask(i) - (i == 0 ? 18 : 0);
}

/* Limb i of a multiple of p that keeps a difference positive, where it has to be. */
INLINE lanes64 headroom(int i) {
#if FIELD_LIMBS == 5
  return lanes64_splat(SIGNED_OPERANDS ? 0 : limb_of_p(i) << 9);
#else
  static const uint64_t twice_p[3] = {0x7fffffe, 0x3fffffe, 0x7ffffda};
  return lanes64_constant(&twice_p[i ? i & 1 : 2]);
#endif
}

/* Writes the number, below p, that has these limbs. Each is signed, and below 2^61 in size. */
void encode_limbs(number *out, uint64_t limb[FIELD_LIMBS]);

#endif
