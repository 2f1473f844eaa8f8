#include "binomial.h"

static bool fields_fit(unsigned field_bits) {
  for (unsigned field = 0; field < 8; field++) {
    if (field * field_bits % 8 + field_bits > 16) {
      return false;
    }
  }
  return true;
}

void binomial_setup(binomial *b, int eta) {
  b->eta = eta;
  for (b->fields = 1, b->field_bits = 2 * eta; !fields_fit(b->field_bits); b->fields *= 2) {
    b->field_bits >>= 1;
  }
  for (unsigned lane = 0; lane < LANES16; lane++) {
    unsigned start = lane % 8 * b->field_bits, byte = start / 8;
    int positive_bits = eta - (lane & (b->fields - 1)) * b->field_bits;
    uint32_t flip = positive_bits > 0 ? ~0u << positive_bits : ~0u;
    ((uint16_t *)&b->gather)[lane] = (uint16_t)(byte | (byte + 1) << 8);
    ((uint16_t *)&b->mask)[lane] = (uint16_t)(((1u << b->field_bits) - 1) << start % 8);
    ((uint16_t *)&b->flip)[lane] = (uint16_t)(flip << start % 8);
  }
}

/* With the second half flipped, a sample is its number of ones minus eta. */
INLINE vec count_fields(binomial b, const uint8_t *random, int vector) {
  if (b.field_bits == 16) {
    return vec_count_ones16(vec_xor(vec_load(random + vector * VEC_BYTES), b.flip));
  }
  vec bytes = vec_load_halves(random + vector * VEC_HALVES * b.field_bits, b.field_bits);
  return vec_count_ones16(vec_and(vec_xor(vec_swizzle(bytes, b.gather), b.flip), b.mask));
}

NOINLINE void sample_binomial(const binomial *plan, int16_t *out, const uint8_t *random,
                              size_t count) {
  const binomial b = *plan;
  const vec eta = vec_splat16(b.eta);
  for (size_t i = 0; i < count; i += LANES16, random += LANES16 / 4 * b.eta) {
    vec ones = count_fields(b, random, 0);
    if (b.fields > 1) {
      ones = vec_add_pairs16(ones, count_fields(b, random, 1));
    }
    if (b.fields > 2) {
      ones = vec_add_pairs16(
          ones, vec_add_pairs16(count_fields(b, random, 2), count_fields(b, random, 3)));
    }
    vec_store(out + i, vec_sub16(ones, eta));
  }
}
