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

/*
 * An element has one size in both WebAssembly forms with SIMD. The code that only passes elements
 * around is then the same in both, and is downloaded once.
 */
#ifdef __wasm__
#define ELEMENT_SLOTS 10
#else
#define ELEMENT_SLOTS FIELD_LIMBS
#endif

typedef struct {
  lanes64 limb[ELEMENT_SLOTS];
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

/* Limb i of the factor that an element becomes. */
INLINE operand prepared_limb(const field_element *a, int i) {
#if FIELD_LIMBS == 5
  return operand_from_carry(a->limb[i], a->limb[i ? i - 1 : FIELD_LIMBS - 1], i == 0);
#else
  return operand_from(a->limb[i]);
#endif
}

#if FIELD_LIMBS == 10

/*
 * Ten columns are summed and carried from this one round to it. The slow carry out of the last limb
 * then overlaps other columns' products, and limbs come out in the order in which they are used.
 */
#define FIRST_COLUMN 8

/* Keeps limb i of a sum, and returns what carries into the next. 2^255 is 19. */
INLINE lanes64 keep_limb(field_element *out, int i, lanes64 sum) {
  static const uint64_t masks[2] = {0x3ffffff, 0x1ffffff};
  out->limb[i] = sum & lanes64_constant(&masks[i & 1]);
  lanes64 carry = sum >> limb_bits(i);
  return i == FIELD_LIMBS - 1 ? lanes64_add_19_times(lanes64_splat(0), carry) : carry;
}

#endif

/* Writes the number, below p, that has these limbs. Each is signed, and below 2^61 in size. */
void encode_limbs(number *out, lane64 limb[FIELD_LIMBS]);

#endif
