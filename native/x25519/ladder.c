/* The letters are those of RFC 7748, section 5. */
#include "ladder.h"

#define A24 121665

/*
 * A step's ten products are best arranged by the width of the multiplier. Each header defines:
 *
 *   ladder                     its member `points` has x_2, z_2 and x_3 in lanes 0 to 2
 *   ladder_start(state, x_1)   completes a state whose `points` are x_2, z_2, x_3 and z_3
 *   ladder_step(state, swap)   cswap, and then the doubling and the addition. Only the doubling
 *                              needs the swap, since the sum is the same either way.
 */
#if GROUP_LANES == 2
#include "step_in_pairs.h"
#else
#include "step_in_quads.h"
#endif

NOINLINE void ladder_multiply(quad *result, const number *scalar, int scalar_bits,
                              const number *u) {
  ladder state;
  quad x_1, ones;
  quad_decode(&x_1, u);
  quad_set_small(&ones, 1);
  for (int i = 0; i < FIELD_LIMBS; i++) {
    result->limb[i] = LIMBS_SHUFFLE(ones.limb[i], x_1.limb[i], 0, 1, 6, 3);
  }
  result->limb[0][1] = 0; /* 1, 0, x_1, 1 */
  quad_multiply_lanes(&state.points, result, &ones, ALL_PRODUCTS);
  ladder_start(&state, &x_1);

  /* The last bit is 0, so the points end up in their first order. */
  uint32_t swapped = 0;
  for (int t = scalar_bits - 1; t >= 0; t--) {
    uint32_t k_t = (uint32_t)number_bits(scalar, t, 1);
    ladder_step(&state, opaque(k_t ^ swapped));
    swapped = k_t;
  }
  for (int i = 0; i < FIELD_LIMBS; i++) {
    result->limb[i] = product_limb(&state.points, i);
  }
}
