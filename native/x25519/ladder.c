/* The letters are those of RFC 7748, section 5. */
#define INLINE_FIELD
#include "ladder.h"
#include "field.h"
#include "side_by_side.h"

/*
 * A ladder on its own spreads each step's products over the lanes. Each header defines:
 *
 *   ladder                       the state
 *   ladder_start(state, u)
 *   ladder_step(state, swap)     cswap, and then the doubling and the addition. Only the doubling
 *                                needs the swap, since the sum is the same either way.
 *   ladder_finish(point, state)
 */
#if LANES64 == 4
#include "step_in_quads.h"
#elif LANES64 == 2 && FIELD_LIMBS == 5
#include "step_in_pairs.h"
#elif LANES64 == 2
#include "step_in_narrow_pairs.h"
#endif

NOINLINE void ladder_multiply(fraction *points, const number *scalars, size_t count,
                              int scalar_bits) {
#ifdef SIDE_BY_SIDE
  size_t done = multiply_side_by_side(points, scalars, count, scalar_bits);
#else
  size_t done = 0;
#endif
#if LANES64 == 1
  (void)done;
#else
  for (; done < count; done++) {
    ladder state;
    ladder_start(&state, &points[done].x);
    /* The last bit is 0, so the points end up in their first order. */
    for (int t = scalar_bits - 1; t >= 0; t--) {
      uint32_t two_bits = (uint32_t)number_bits(&scalars[done], t, 2);
      ladder_step(&state, opaque(0 - opaque((two_bits ^ two_bits >> 1) & 1)));
    }
    ladder_finish(&points[done], &state);
  }
#endif
}
