#include "poly.h"
#include "bytes.h"

NOINLINE void poly_add(const ring *r, int16_t *sum, const int16_t *addend) {
  for (size_t i = 0, n = r->n; i < n; i += LANES16) {
    vec_store(sum + i, vec_add16(vec_load(sum + i), vec_load(addend + i)));
  }
}

NOINLINE void poly_reduce(const ring *r, int16_t *out, const int16_t *in) {
  const modulus mod = r->mod;
  for (size_t i = 0, n = r->n; i < n; i += LANES16) {
    vec_store(out + i, reduce_fully(vec_load(in + i), mod));
  }
}

NOINLINE void poly_add_reduce(const ring *r, int16_t *out, const int16_t *a, const int16_t *b) {
  const modulus mod = r->mod;
  ASSERT(poly_within(r, a, r->field.q));
  for (size_t i = 0, n = r->n; i < n; i += LANES16) {
    vec_store(out + i, reduce_fully(vec_add16(vec_load(a + i), reduce(vec_load(b + i), mod)), mod));
  }
}

NOINLINE void poly_sub_reduce(const ring *r, int16_t *out, const int16_t *a, const int16_t *b) {
  const modulus mod = r->mod;
  ASSERT(poly_within(r, a, r->field.q) && poly_within(r, b, r->field.q));
  for (size_t i = 0, n = r->n; i < n; i += LANES16) {
    vec_store(out + i, reduce_fully(vec_sub16(vec_load(a + i), vec_load(b + i)), mod));
  }
}

NOINLINE uint32_t poly_unreduced(const ring *r, const int16_t *entries, size_t count) {
  const vec largest = vec_splat16((int)r->field.q - 1);
  vec signs = vec_zero();
  for (size_t i = 0; i < count; i += LANES16) {
    signs = vec_or(signs, vec_sub16(largest, vec_load(entries + i)));
  }
  return nonzero_mask(vec_sign_bits16(signs));
}

/*
 * A product estimates the quotient to within 1. The remainder then lies between -q and 2q, so it is
 * exact despite wrapping, and its size corrects the estimate.
 */
NOINLINE void poly_compress(const ring *r, int16_t *poly, int bits) {
  const uint32_t q = r->field.q;
  const vec ratio = vec_splat16((int)field_quotient(&r->field, (1u << (15 + bits)) + q / 2));
  const vec power = vec_splat16(1 << bits), mask = vec_splat16((1 << bits) - 1);
  const vec half = vec_splat16((int)(q / 2)), modulus_q = r->mod.q;
  for (size_t i = 0, n = r->n; i < n; i += LANES16) {
    vec x = vec_load(poly + i), quotient = vec_mulq15(x, ratio);
    vec error = vec_sub16(vec_mul16(x, power), vec_mul16(quotient, modulus_q));
    quotient = vec_add16(quotient, vec_sign16(vec_add16(error, half)));
    quotient = vec_sub16(quotient, vec_less16(half, error));
    vec_store(poly + i, vec_and(quotient, mask));
  }
}

NOINLINE void poly_decompress(const ring *r, int16_t *poly, int bits) {
  const vec q = r->mod.q, to_fraction = vec_splat16(1 << (15 - bits));
  ASSERT(within(poly, r->n, 0, (1 << bits) - 1));
  for (size_t i = 0, n = r->n; i < n; i += LANES16) {
    vec_store(poly + i, vec_mulq15(vec_mul16(vec_load(poly + i), to_fraction), q));
  }
}
