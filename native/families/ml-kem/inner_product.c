#include "inner_product.h"

/* Vectors summed side by side, to share the overhead of the short loop over the rank. */
#define TILE 4

void inner_product_setup(inner_product_tables *tables, const ring *r) {
  const field *f = &r->field;
  uint32_t factor = field_montgomery_factor(f);
  tables->mod = r->mod;
  twiddle_set(&tables->montgomery, f, factor);
  for (uint32_t i = 0; i < ML_KEM_N; i++) {
    uint32_t w = i % 2 ? field_mul(f, ring_gamma(r, i / 2), factor) : factor;
    twiddle_set_lane(&tables->montgomery_gamma[i / LANES16], i % LANES16, f, w);
  }
}

NOINLINE void multiplier_prepare(const inner_product_tables *tables, multiplier *out,
                                 const ml_kem_poly b_hat) {
  const modulus mod = tables->mod;
  const twiddle montgomery = tables->montgomery;
  for (size_t i = 0; i < ML_KEM_VECTORS; i++) {
    vec b = vec_load(b_hat + i * LANES16);
    out->pairs[i][0] = mul_twiddle(b, tables->montgomery_gamma[i], mod);
    out->pairs[i][1] = vec_rotl32(mul_twiddle(b, montgomery, mod), 16);
  }
}

/* The sums stay below 8 q^2, so their reduction is below 0.41 q + q / 2. */
NOINLINE void inner_product(const inner_product_tables *tables, ml_kem_poly out,
                            const ml_kem_poly *a_hat, size_t step, const multiplier *b,
                            size_t rank) {
  const modulus mod = tables->mod;
  for (size_t i = 0; i < ML_KEM_VECTORS; i += TILE) {
    vec constant[TILE], linear[TILE];
    UNROLL
    for (size_t t = 0; t < TILE; t++) {
      constant[t] = linear[t] = vec_zero();
    }
    for (size_t j = 0; j < rank; j++) {
      UNROLL
      for (size_t t = 0; t < TILE; t++) {
        vec a = vec_load(a_hat[j * step] + (i + t) * LANES16);
        constant[t] = vec_add32(constant[t], vec_dot16(a, b[j].pairs[i + t][0]));
        linear[t] = vec_add32(linear[t], vec_dot16(a, b[j].pairs[i + t][1]));
      }
    }
    UNROLL
    for (size_t t = 0; t < TILE; t++) {
      vec low = vec_shr32(reduce_montgomery32(constant[t], mod), 16);
      vec_store(out + (i + t) * LANES16, vec_or(low, reduce_montgomery32(linear[t], mod)));
    }
  }
}
