/* The letters are those of RFC 7748, section 5. */
#define WIDEST_LANES
#define INLINE_FIELD
#include "side_by_side.h"
#include "field.h"

#ifdef SIDE_BY_SIDE

#if LANES64 == 8
#define FULL_WIDTH WIDE
#else
#define FULL_WIDTH
#endif

/* Fewer points than this are multiplied sooner one by one. */
#define FEWEST_POINTS (LANES64 == 1 ? 1 : 3)

typedef struct {
  field_element x_2, z_2, x_3, z_3;
  field_factor x_1, a24_plus_one;
} ladders;

/* Only the doubling needs the swap, since the sum is the same either way. */
static NOINLINE FULL_WIDTH void step(ladders *state, const operand_row *swap) {
  field_factor a, b, c, d, e, f;
  field_element aa, bb, da, cb;
  field_add_subtract(&a, &b, &state->x_2, &state->z_2);
  field_add_subtract(&c, &d, &state->x_3, &state->z_3);
  field_multiply(&da, &d, &a);
  field_multiply(&cb, &c, &b);
  field_select(&a, swap, &c, &a);
  field_square(&aa, &a);
  field_select(&b, swap, &d, &b);
  field_square(&bb, &b);
  field_add_subtract(&c, &d, &da, &cb);
  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    da.limb[i] = aa.limb[i] + headroom(i) - bb.limb[i];
  }
  field_prepare(&e, &da);
  field_square(&cb, &d);
  field_scale(&da, &e, state->a24_plus_one.limb[0]);
  field_prepare(&a, &aa);
  field_prepare(&b, &bb);
  field_square(&state->x_3, &c);
  field_add(&da, &da, &bb); /* AA + a24 * E */
  field_prepare(&f, &da);
  field_prepare(&d, &cb);
  field_multiply(&state->z_2, &e, &f);
  field_multiply(&state->x_2, &a, &b);
  field_multiply(&state->z_3, &d, &state->x_1);
}

/* Spare lanes repeat the last point. */
static NOINLINE FULL_WIDTH void fill_lanes(fraction *points, const number *scalars, size_t count,
                                           int scalar_bits) {
  ladders state;
  for (size_t lane = 0; lane < count; lane++) {
    field_decode(&state.x_3, &points[lane].x, lane);
  }
  field_prepare(&state.x_1, &state.x_3);
  field_set_small(&state.x_2, A24 + 1);
  field_prepare(&state.a24_plus_one, &state.x_2);
  field_set_small(&state.x_2, 1);
  field_set_small(&state.z_2, 0);
  field_set_small(&state.z_3, 1);

  /* The last bit is 0, so the points end up in their first order. */
  uint32_t masks[LANES64] = {0};
  for (int t = scalar_bits - 1; t >= 0; t--) {
    for (size_t lane = 0; lane < count; lane++) {
      uint32_t two_bits = (uint32_t)number_bits(&scalars[lane], t, 2);
      masks[lane] = opaque(0 - opaque((two_bits ^ two_bits >> 1) & 1));
    }
    operand_row swap = operand_row_spread(masks);
    step(&state, &swap);
  }
  for (size_t lane = 0; lane < count; lane++) {
    field_encode(&points[lane].x, &state.x_2, lane);
    field_encode(&points[lane].z, &state.z_2, lane);
  }
}

size_t multiply_side_by_side(fraction *points, const number *scalars, size_t count,
                             int scalar_bits) {
  size_t done = 0;
  while (count - done >= FEWEST_POINTS) {
    size_t now = smaller(count - done, LANES64);
    fill_lanes(points + done, scalars + done, now, scalar_bits);
    done += now;
  }
  return done;
}

#endif
