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
/*
 * Columns are summed and carried from here round to here. The slow carry out of the last limb then
 * overlaps the other columns' products, and the limbs come out in the order in which they are used.
 */
#define FIRST_COLUMN 8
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

/*
 * These take the group of lanes that starts at `a` and `b`, which point into a first limb. The
 * output must not overlap them.
 */
void group_multiply(wide out[FIELD_LIMBS], const limb_lane *a, const limb_lane *b);
void group_square(wide out[FIELD_LIMBS], const limb_lane *a);
void group_scale(wide out[FIELD_LIMBS], const limb_lane *a, const limb_lane *b);

/* The products of all groups, each of size 1. */
typedef struct {
  wide group[4 / GROUP_LANES][FIELD_LIMBS];
} quad_products;

INLINE limbs product_limb(const quad_products *products, int i) {
  return limbs_join(&products->group[0][i], FIELD_LIMBS);
}

void quad_join(quad *out, const quad_products *products);

/* What a caller knows of one lane of a product. */
typedef enum {
  LANE_UNUSED,   /* the result may be anything */
  LANE_BY_ONE,   /* a is 1, and b has size 1 */
  LANE_BY_SMALL, /* b is below 2^17; the result has size 2 */
  LANE_SQUARE,   /* a equals b */
  LANE_PRODUCT,  /* nothing */
} lane_job;

#define ALL_PRODUCTS ((const lane_job[4]){LANE_PRODUCT, LANE_PRODUCT, LANE_PRODUCT, LANE_PRODUCT})

/* As `quad_multiply`, but a group whose lanes all have the same job does no more than that. */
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
      group_square(group, left);
    } else if (needs == 1u << LANE_BY_SMALL) {
      group_scale(group, left, right);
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

INLINE void assert_size(const limb_lane *group, uint64_t size) {
  for (int i = 0; i < FIELD_LIMBS; i++) {
    for (int lane = 0; lane < GROUP_LANES; lane++) {
      uint64_t whole = size << (limb_bits(i) + LOOSE_BITS);
      ASSERT(group[4 * i + lane] <= whole + whole / 100);
    }
  }
}

#endif
