#include "repetition.h"
#include "ring/pack.h"

#define MESSAGE_BITS 256

NOINLINE void repetition_add(const ring *r, int16_t *poly, const uint8_t *message) {
  const vec half = vec_shr16(r->mod.q, 1);
  for (size_t i = 0, n = r->n; i < MESSAGE_BITS; i += LANES16) {
    vec encoded = vec_and(load_bit_masks(message + i / 8), half);
    for (size_t j = i; j < n; j += MESSAGE_BITS) {
      vec_store(poly + j, vec_add16(vec_load(poly + j), encoded));
    }
  }
}

NOINLINE void repetition_decode(const ring *r, uint8_t *message, const int16_t *poly) {
  const vec half = vec_shr16(r->mod.q, 1),
            threshold = vec_splat16((int)(r->n * r->field.q / (4 * MESSAGE_BITS)));
  ASSERT(within(poly, r->n, 0, (int32_t)r->field.q - 1));
  for (size_t i = 0, n = r->n; i < MESSAGE_BITS; i += LANES16) {
    vec distance = vec_zero(); /* at most 4 * q / 2 */
    for (size_t j = i; j < n; j += MESSAGE_BITS) {
      distance = vec_add16(distance, vec_abs16(vec_sub16(vec_load(poly + j), half)));
    }
    store_sign_bits(message + i / 8, vec_sub16(distance, threshold));
  }
}
