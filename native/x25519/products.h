/* The multiplications under field.h, a group of lanes at a time, for code that arranges its own. */
#ifndef LATTICE_X25519_PRODUCTS_H
#define LATTICE_X25519_PRODUCTS_H

#include "field.h"

/*
 * Ten columns are summed and carried from this one round to it. The slow carry out of the last limb
 * then overlaps other columns' products, and limbs come out in the order in which they are used.
 */
#define FIRST_COLUMN 8

INLINE void assert_size(const limb_lane *group, uint64_t size) {
  for (int i = 0; i < FIELD_LIMBS; i++) {
    for (int lane = 0; lane < GROUP_LANES; lane++) {
      uint64_t whole = size << (limb_bits(i) + LOOSE_BITS);
      ASSERT(group[4 * i + lane] <= whole + whole / 100);
    }
  }
}

/*
 * Each function takes the group of lanes that starts at `a` and `b`, which point into a first limb.
 * The output must not overlap them.
 *
 * With four lanes to a group, a step of the ladder waits on each product in turn, so they are
 * inlined to keep their limbs out of memory. Otherwise products.c holds one copy of each.
 */
#if GROUP_LANES < 4
#define GROUP_FUNCTION NOINLINE
void group_multiply(wide out[FIELD_LIMBS], const limb_lane *a, const limb_lane *b);
void group_square(wide out[FIELD_LIMBS], const limb_lane *a);
void group_scale(wide out[FIELD_LIMBS], const limb_lane *a, const limb_lane *b);
#else
#define GROUP_FUNCTION INLINE
#if FIELD_LIMBS == 5
#include "products_52.h"
#else
#include "products_32.h"
#endif
#endif

/* The products of all groups, of size 1 unless their job says otherwise. */
typedef struct {
  wide group[4 / GROUP_LANES][FIELD_LIMBS];
} quad_products;

INLINE limbs product_limb(const quad_products *products, int i) {
  return limbs_join(&products->group[0][i], FIELD_LIMBS);
}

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

#endif
