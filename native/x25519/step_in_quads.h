/*
 * A step of ladder.c in three rounds of four lanes, with one round of carries before each. It keeps
 * the sums and differences that the next step starts from, which with Q = (a24 + 1) * E^2 are
 * A = BB^2 + 2 * BB * E + Q and B = BB^2 - Q.
 */
#ifndef LATTICE_X25519_STEP_IN_QUADS_H
#define LATTICE_X25519_STEP_IN_QUADS_H

#include "field.h"

typedef struct {
  field_element sums;     /* A, B, C, D */
  field_factor constants; /* unused, -(a24 + 1), x_1, -x_1 */
} ladder;

#define NEIGHBOURS(v) LANES_SHUFFLE(v, v, 1, 0, 3, 2)

/* Limb i of (a, -b, c, -d) from (a, b, c, d). */
INLINE lanes64 odd_lanes_negated(lanes64 v, int i) {
  const lanes64 odd = lanes64_pattern(0, UINT64_MAX, 0, UINT64_MAX);
  return (v ^ odd) + (odd & (headroom(i) + lanes64_splat(1)));
}

INLINE void ladder_start(ladder *state, const number *u) {
  field_element x_1, constants;
  field_set_small(&x_1, 0);
  field_decode(&x_1, u, 2);
  for (int i = 0; i < FIELD_LIMBS; i++) {
    lanes64 lowest = lanes64_splat(i ? 0 : UINT64_MAX);
    lanes64 a24_plus_one = lowest & lanes64_pattern(0, A24 + 1, 0, 0);
    constants.limb[i] = odd_lanes_negated(x_1.limb[i] + a24_plus_one, i);
    state->sums.limb[i] = x_1.limb[i] + (lowest & lanes64_pattern(1, 1, 0, 0)) +
                          odd_lanes_negated(lowest & lanes64_pattern(0, 0, 1, 1), i);
  }
  field_prepare(&state->constants, &constants);
}

static NOINLINE void ladder_step(ladder *state, uint32_t swap) {
  const lanes64 zero = lanes64_splat(0), first_lane = lanes64_pattern(UINT64_MAX, 0, 0, 0);
  field_element sums, squares, products;
  field_factor left, right, mixed;

  field_prepare(&mixed, &state->sums);
  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    operand v = mixed.limb[i]; /* The left is A, B, C, D, and the right A, B, B, A. */
    left.limb[i] = operand_pick(v, swap, lanes64_pattern(2, 3, 2, 3), lanes64_pattern(0, 1, 2, 3));
    right.limb[i] = operand_pick(v, swap, lanes64_pattern(2, 3, 1, 0), lanes64_pattern(0, 1, 1, 0));
  }
  field_multiply(&products, &left, &right); /* AA, BB, CB, DA */

  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    lanes64 v = products.limb[i];
    sums.limb[i] = NEIGHBOURS(v) + odd_lanes_negated(LANES_SHUFFLE(zero, v, 0, 5, 6, 7), i);
  }
  field_prepare(&mixed, &sums); /* BB, E, DA + CB, CB - DA */
  field_square(&squares, &mixed);

  field_prepare(&right, &squares);
  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    left.limb[i] = LANES_SHUFFLE(mixed.limb[i], state->constants.limb[i], 0, 5, 6, 7);
    right.limb[i] = LANES_SHUFFLE(mixed.limb[i], right.limb[i], 1, 5, 7, 7);
  }
  field_multiply(&products, &left, &right); /* BB * E, -Q, z_3, -z_3 */

  /* If clang can see this mask, it picks a form of vmovq that valgrind cannot follow. */
  const lanes64 hidden_first_lane = lanes64_settled(first_lane);
  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    lanes64 v = products.limb[i], w = squares.limb[i];
    lanes64 rest = lanes64_settled(LANES_SHUFFLE(w, w, 0, 0, 2, 2) + (headroom(i) & first_lane));
    rest = lanes64_settled(lanes64_settled(rest + v) + (v & hidden_first_lane));
    state->sums.limb[i] = rest - LANES_SHUFFLE(v, zero, 1, 5, 6, 7);
  }
}

/* A + B and A - B are twice x_2 and z_2. */
INLINE void ladder_finish(fraction *point, const ladder *state) {
  field_factor sums, one;
  field_element x;
  field_prepare(&sums, &state->sums);
  field_prepare_small(&one, 1);
  field_multiply(&x, &sums, &one);
  for (int i = 0; i < FIELD_LIMBS; i++) {
    x.limb[i] = NEIGHBOURS(x.limb[i]) + odd_lanes_negated(x.limb[i], i);
  }
  field_encode(&point->x, &x, 0);
  field_encode(&point->z, &x, 1);
}

#endif
