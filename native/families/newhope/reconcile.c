#include "reconcile.h"
#include "ring/pack.h"

#define Q RECONCILE_Q
#define KEY_BITS (8 * RECONCILE_KEY_BYTES)
#define MAX_DIMENSION 4

/*
 * Algorithm 1, CVP, scaled by 2q. With x = 8v + 4 * dither, its candidates v_0 and v_1 are the
 * nearest point of (2q Z)^d and the nearest of its copy shifted by q. x needs 17 bits, but its
 * quotient and remainder by q fit a lane.
 */
NOINLINE void reconcile_hint(const ring *r, int16_t *hint, const int16_t *v,
                             const uint8_t dither[RECONCILE_KEY_BYTES]) {
  const size_t d = r->n / KEY_BITS;
  const vec q = r->mod.q, one = vec_splat16(1), three = vec_splat16(3);
  const vec four_over_q = vec_splat16(11); /* 10.67, rounded up: the estimate is never too low */
  ASSERT(within(v, r->n, 0, Q - 1));

  for (size_t i = 0; i < KEY_BITS; i += LANES16) {
    vec dither_mask = load_bit_masks(dither + i / 8);
    vec quotient[MAX_DIMENSION], last = vec_zero();
    vec excess =
        vec_splat16(-(int)(d * Q / 2)); /* the distance to the first candidate, less dq / 2 */
    for (size_t j = 0; j < d; j++) {
      vec quarter_x = vec_sub16(vec_shl16(vec_load(v + i + j * KEY_BITS), 1), dither_mask);
      vec x = vec_shl16(quarter_x, 2), estimate = vec_mulq15(quarter_x, four_over_q);
      last = quotient[j] = vec_add16(estimate, vec_sign16(vec_sub16(x, vec_mul16(estimate, q))));
      vec nearest_even = vec_andnot(vec_add16(last, one), one);
      excess = vec_add16(excess, vec_abs16(vec_sub16(x, vec_mul16(nearest_even, q))));
    }

    vec round_up = vec_shr16(excess, 15); /* line 3: 1 - k, so 1 for v_0 and 0 for v_1 */
    /* Lines 4 and 5: the chosen candidate in the basis B, modulo 4. */
    last = vec_shr16(vec_add16(last, round_up), 1);
    for (size_t j = 0; j + 1 < d; j++) {
      vec coordinate = vec_shr16(vec_add16(quotient[j], round_up), 1);
      vec_store(hint + i + j * KEY_BITS, vec_and(vec_sub16(coordinate, last), three));
    }
    vec_store(hint + i + (d - 1) * KEY_BITS,
              vec_and(vec_add16(vec_xor(round_up, one), vec_shl16(last, 1)), three));
  }
}

/*
 * Algorithm 2, Decode, scaled by 8q. Sums the distances from y = 8v - qk to the nearest multiple of
 * 8q, where k comes from the hint. They need 17 bits, so each is kept as eights and ones:
 * q = 8 * 1536 + 1 makes y = 8 * (v - 1536k - ceil(k / 8)) + (-k mod 8).
 */
NOINLINE void reconcile_key(const ring *r, uint8_t key[RECONCILE_KEY_BYTES], const int16_t *v,
                            const int16_t *hint) {
  const size_t d = r->n / KEY_BITS;
  const vec q = r->mod.q, seven = vec_splat16(7), eighth_q = vec_splat16(Q / 8);
  ASSERT(within(v, r->n, 0, Q - 1) && within(hint, r->n, 0, 3));

  for (size_t i = 0; i < KEY_BITS; i += LANES16) {
    vec last_hint = vec_load(hint + i + (d - 1) * KEY_BITS);
    /* Both start at minus the threshold 2dq. */
    vec eights = vec_splat16(-2 * (int)d * (Q / 8)), ones = vec_splat16(-2 * (int)d);
    for (size_t j = 0; j < d; j++) {
      vec own_hint = j + 1 < d ? vec_load(hint + i + j * KEY_BITS) : vec_zero();
      vec k = vec_and(vec_add16(vec_shl16(own_hint, 1), last_hint), seven);
      vec minus_k = vec_sub16(vec_zero(), k), low = vec_and(minus_k, seven);
      vec high = vec_sub16(vec_load(v + i + j * KEY_BITS), vec_mul16(k, eighth_q));
      high = vec_add16(high, vec_sign16(minus_k));
      high = vec_add16(high, vec_and(vec_sign16(high), q));

      vec below_4q = vec_less16(vec_add16(vec_shl16(high, 1), vec_shr16(low, 2)), q);
      eights = vec_add16(eights, vec_select(below_4q, high, vec_sub16(q, high)));
      ones = vec_add16(ones, vec_select(below_4q, low, vec_sub16(vec_zero(), low)));
    }
    store_sign_bits(key + i / 8, vec_add16(eights, vec_sar16(ones, 3)));
  }
}
