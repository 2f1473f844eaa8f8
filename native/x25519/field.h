/*
 * Arithmetic modulo p = 2^255 - 19, on four elements side by side. An element has ten unsigned
 * limbs, of 26 and 25 bits in turn.
 *
 * Ranges are given as a size: each limb is at most size * 1.01 * 2^(its bits). Products and decoded
 * elements have size 1, and sizes add up in a sum.
 */
#ifndef LATTICE_X25519_FIELD_H
#define LATTICE_X25519_FIELD_H

#include "simd/limbs.h"

#define FIELD_BYTES 32
#define FIELD_LIMBS 10

typedef struct {
  limbs limb[FIELD_LIMBS];
} quad;

INLINE int limb_bits(int i) {
  return 26 - (i & 1);
}

INLINE uint32_t limb_mask(int i) {
  return (1u << limb_bits(i)) - 1;
}

/* Limb i of 2p, which has size 2 and exceeds every limb of size 1. */
INLINE uint32_t twice_p(int i) {
  return 2 * (limb_mask(i) - (i == 0 ? 18 : 0));
}

/* Sets each lane to a number below 2^26. */
void quad_set_small(quad *out, uint32_t value);

/* Sets each lane to a little-endian number, ignoring bit 255. */
void quad_decode(quad *out, const uint8_t bytes[FIELD_BYTES]);

/* Writes one lane, of size up to 4, fully reduced. */
void quad_encode(uint8_t bytes[FIELD_BYTES], const quad *a, int lane);

/*
 * sum = a + b, and difference = a - b with 2 more than a's size. b has size 1. May work in place.
 */
void quad_add_subtract(quad *sum, quad *difference, const quad *a, const quad *b);

/* Lane l of the result is lane l ^ distance of a, for a distance of 1 or 2. May work in place. */
void quad_exchange(quad *out, const quad *a, int distance);

/* a has size up to 4, and b up to 3. May work in place. */
void quad_multiply(quad *out, const quad *a, const quad *b);

/* Inverts all lanes, of size up to 3. If any is zero, all come out zero. May work in place. */
void quad_invert(quad *out, const quad *a);

/*
 * These take the group of lanes that starts at `a` and `b`, which point into a first limb. The
 * output must not overlap them.
 */
void group_multiply(wide out[FIELD_LIMBS], const limb_lane *a, const limb_lane *b);
void group_square(wide out[FIELD_LIMBS], const limb_lane *a);

/* The products of all groups, each of size 1. */
typedef struct {
  wide group[4 / GROUP_LANES][FIELD_LIMBS];
} quad_products;

INLINE limbs product_limb(const quad_products *products, int i) {
  return limbs_join(&products->group[0][i], FIELD_LIMBS);
}

/* What a caller knows of one lane of a product, from least work to most. */
typedef enum {
  LANE_UNUSED,  /* the result may be anything */
  LANE_BY_ONE,  /* a is 1, and b has size 1 */
  LANE_SQUARE,  /* a equals b */
  LANE_PRODUCT, /* nothing */
} lane_job;

/* As `quad_multiply`, but each group does only what its most demanding lane needs. */
INLINE void quad_multiply_lanes(quad_products *out, const quad *a, const quad *b,
                                const lane_job jobs[4]) {
  UNROLL
  for (int first = 0; first < 4; first += GROUP_LANES) {
    unsigned needs = 0;
    UNROLL
    for (int lane = 0; lane < GROUP_LANES; lane++) {
      needs |= 1u << jobs[first + lane];
    }
    needs &= ~(1u << LANE_UNUSED);
    wide *group = out->group[first / GROUP_LANES];
    const limb_lane *left = (const limb_lane *)a + first, *right = (const limb_lane *)b + first;
    if (needs == 1u << LANE_SQUARE) {
      group_square(group, right);
    } else if (needs > 1u << LANE_BY_ONE) {
      group_multiply(group, left, right);
    } else {
      UNROLL
      for (int i = 0; i < FIELD_LIMBS; i++) {
        group[i] = needs ? wide_product(factor_load(right + 4 * i), factor_splat(1)) : (wide){0};
      }
    }
  }
}

/* Keeps limb i of a column's sum, and returns what carries into the next. */
INLINE wide keep_limb(wide out[FIELD_LIMBS], int i, wide column) {
  out[i] = column & limb_mask(i);
  return column >> limb_bits(i);
}

/* Brings the carry out of the last limb, below 2^39, round to the first: 2^255 is 19. */
INLINE void wrap_carry(wide out[FIELD_LIMBS], wide carry) {
  out[1] += keep_limb(out, 0, out[0] + wide_times_19(carry));
}

#endif
