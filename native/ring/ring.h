/*
 * The rings Z_q[X] / f, and the tables that drive their transforms. f is X^n + 1, or for n = 768
 * and 640 a cyclotomic polynomial of order 2304 or 1600. Modulo q it is a product of n / m factors
 * X^m - gamma, and a transformed polynomial ("_hat") is its remainders modulo those.
 *
 * Every layer of the transform runs across vectors, never within one. The first layers split a
 * polynomial into 16 blocks. A transposition then gives each block a column of a table with 16
 * columns, and the other layers and the products work on rows. Transformed polynomials stay in this
 * "column order", which is the same on every backend.
 *
 * Two orders exist on the wire. FIPS 203's is block after block, one transposition away. NewHope's
 * natural order is the table itself, if its rows and columns are numbered in bit-reversed order; so
 * the rings that use it number them that way, and never reorder.
 */
#ifndef LATTICE_RING_H
#define LATTICE_RING_H

#include "table_math.h"

#define RING_MAX_N 1024
#define RING_COLUMNS 16
#define RING_ROW_VECTORS (RING_COLUMNS / LANES16)

/* Samplers may write this many entries past the end of a polynomial. */
#define POLY_SLACK 16
#define NEW_POLY(ring) STACK_ARRAY(int16_t, (ring)->n + POLY_SLACK)

/* The butterflies of one pass that share their twiddles. A one-layer pass uses only `outer`. */
typedef struct {
  twiddle outer, inner[2];
} ntt_twiddles;

/* One or two layers. Offsets count entries; each butterfly takes 0, near, far and near + far. */
typedef struct {
  uint16_t first_group, groups;
  uint16_t items, item_stride;
  uint16_t near, far; /* `near` is 0 in a one-layer pass */
  /* The reduction schedule, and what it guarantees of the size of the pass's output. */
  bool forward_reduces, inverse_reduces_inner, inverse_reduces_outer;
  uint16_t forward_bound, inverse_bound;
} ntt_pass;

/* Offsets of the 8 x 8 tiles that a transposition moves, and of the vectors within a tile. */
typedef struct {
  uint16_t tile[RING_MAX_N / (8 * LANES16)];
  uint16_t vector[8];
} tile_offsets;

#define NTT_MAX_PASSES 5
#define NTT_MAX_GROUPS (1 + 4 + (1 + 4 + 16) * RING_ROW_VECTORS)
#define RING_MAX_PARTS 4

typedef struct {
  modulus mod;
  field field;
  uint32_t n, m;
  bool natural_order;

  /* f first splits into this many parts X^(n / parts) - omega, then in halves `layers` times. */
  uint32_t parts, layers;
  uint32_t root; /* of order 2^layers times 2, 6 or 10, for 1, 2 or 4 parts */
  twiddle split[RING_MAX_PARTS * RING_MAX_PARTS], join[RING_MAX_PARTS * RING_MAX_PARTS];

  /* Passes before `block_passes` come before the transposition. */
  uint32_t block_passes, passes;
  ntt_pass pass[NTT_MAX_PASSES];
  uint16_t group_offset[NTT_MAX_GROUPS];
  ntt_twiddles forward[NTT_MAX_GROUPS], inverse[NTT_MAX_GROUPS];
  twiddle one, inverse_scale; /* 1, and 2^-layers */

  tile_offsets blocks, columns;
  uint32_t half_step; /* bytes between the blocks that share a vector */
} ring;

/*
 * Sets up X^n + 1 for n = 256, 512 or 1024 and a prime q = 1 mod 32, with the least root of unity
 * and FIPS 203's order. Nothing is checked here: src/families/limits.ts says what may be passed.
 */
void ring_setup(ring *r, uint32_t n, uint32_t q);

/* Sets up X^n + 1 in natural order: entry i is the value at root^(2i + 1). */
void ring_setup_natural(ring *r, uint32_t n, uint32_t q, uint32_t root);

/* As `ring_setup`, and also takes n = 768 with q = 1 mod 768, and n = 640 with q = 1 mod 320. */
void ring_setup_cyclotomic(ring *r, uint32_t n, uint32_t q);

/* gamma for the remainder that comes at `index` in FIPS 203's order. */
uint32_t ring_gamma(const ring *r, uint32_t index);

/* For range assertions. */
INLINE bool within(const int16_t *values, size_t count, int32_t low, int32_t high) {
  for (size_t i = 0; i < count; i++) {
    if (values[i] < low || values[i] > high) {
      return false;
    }
  }
  return true;
}

INLINE bool poly_within(const ring *r, const int16_t *poly, uint32_t bound) {
  return within(poly, r->n, -(int32_t)bound, (int32_t)bound);
}

#endif
