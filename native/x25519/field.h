/*
 * Arithmetic modulo p = 2^255 - 19, on four elements side by side. An element has ten unsigned
 * limbs, of 26 and 25 bits in turn, or five of 51 bits where the multiplier takes 52.
 *
 * Ranges are given as a size: each limb is at most size * 1.01 * 2^(its bits + LOOSE_BITS).
 * Products and decoded elements have size 1, and sizes add up in a sum.
 */
#ifndef LATTICE_X25519_FIELD_H
#define LATTICE_X25519_FIELD_H

#include "curve/number.h"
#include "simd/limbs.h"

#ifdef __AVX512IFMA__
#define FIELD_LIMBS 5
#define LOOSE_BITS 8
#else
#define FIELD_LIMBS 10
#define LOOSE_BITS 0
#endif

typedef struct {
  limbs limb[FIELD_LIMBS];
} quad;

INLINE int limb_offset(int i) {
  return FIELD_LIMBS == 5 ? 51 * i : (51 * i + 1) / 2;
}

INLINE int limb_bits(int i) {
  return FIELD_LIMBS == 5 ? 51 : 26 - (i & 1);
}

INLINE limb_lane limb_mask(int i) {
  return ((limb_lane)1 << limb_bits(i)) - 1;
}

/* Limb i of 2^LOOSE_BITS * 2p, which has size 2 and exceeds every limb of size 1. */
INLINE limb_lane twice_p(int i) {
  return (limb_mask(i) - (i == 0 ? 18 : 0)) << (1 + LOOSE_BITS);
}

/* Sets each lane to a number below 2^26. */
void quad_set_small(quad *out, uint32_t value);

/* Sets each lane to the low 255 bits of a number. */
void quad_decode(quad *out, const number *x);

/* Writes one lane, of size up to 4, fully reduced. */
void quad_encode(number *out, const quad *a, int lane);

/*
 * sum = a + b, and difference = a - b with 2 more than a's size. b has size 1. May work in place.
 */
void quad_add_subtract(quad *sum, quad *difference, const quad *a, const quad *b);

/* Lane l of the result is lane l ^ distance of a, for a distance of 1 or 2. May work in place. */
void quad_exchange(quad *out, const quad *a, int distance);

/* a has size up to 4, and b up to 3. May work in place. */
void quad_multiply(quad *out, const quad *a, const quad *b);

/* Sets each lane to the inverse of one lane, of size up to 4. Zero gives zero. May work in place. */
void quad_invert_lane(quad *out, const quad *a, int lane);

/* Inverts all lanes, of size up to 3. If any is zero, all come out zero. May work in place. */
void quad_invert(quad *out, const quad *a);

/* All lanes of a are equal, and have size up to 4. Returns false if there is no root. */
bool quad_square_root_vartime(quad *root, const quad *a);

#endif
