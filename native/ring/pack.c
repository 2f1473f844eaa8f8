#include "pack.h"

void packing_setup(packing *p, int bits) {
  p->bits = bits;
  p->mask = vec_splat16((1 << bits) - 1);
  p->pair = vec_splat32(1u | 1u << (16 + bits));
  for (unsigned lane = 0; lane < LANES16; lane++) {
    unsigned start = lane % 8 * (unsigned)bits, byte = start / 8, end = start % 8 + (unsigned)bits;
    /*
     * Bytes past the field's end are left out, so that no lane depends on what follows the input.
     */
    unsigned second = end > 8 ? byte + 1 : SWIZZLE_ZERO, third = end > 16 ? byte + 2 : SWIZZLE_ZERO;
    ((uint16_t *)&p->first_byte)[lane] = (uint16_t)(byte | SWIZZLE_ZERO << 8);
    ((uint16_t *)&p->next_bytes)[lane] = (uint16_t)(second | third << 8);
    ((uint16_t *)&p->align)[lane] = (uint16_t)(256 >> start % 8);
  }
  for (int i = 0; i < VEC_BYTES; i++) {
    int byte = i % 16, in_upper = byte - (bits >> 1);
    ((uint8_t *)&p->lower_bytes)[i] = (uint8_t)(byte < 8 ? byte : SWIZZLE_ZERO);
    ((uint8_t *)&p->upper_bytes)[i] =
        (uint8_t)(in_upper >= 0 && in_upper < 8 ? 8 + in_upper : SWIZZLE_ZERO);
  }
}

/* Joins fields in twos, fours and eights. With an odd width the upper four start inside a byte. */
NOINLINE void pack(const packing *plan, uint8_t *out, const int16_t *values, size_t count) {
  const packing p = *plan;
  const vec low32 = vec_splat64(0xffffffff);
  for (size_t i = 0; i < count; i += LANES16, out += VEC_HALVES * p.bits) {
    vec twos = vec_dot16(vec_load(values + i), p.pair);
    vec fours = vec_or(vec_and(twos, low32), vec_shr64(vec_andnot(twos, low32), 32 - 2 * p.bits));
    vec upper = p.bits & 1 ? vec_shl64(fours, 4) : fours;
    vec_store_halves(out, p.bits,
                     vec_or(vec_swizzle(fours, p.lower_bytes), vec_swizzle(upper, p.upper_bytes)));
  }
}

NOINLINE void unpack(const packing *plan, int16_t *values, const uint8_t *in, size_t count) {
  const packing p = *plan;
  for (size_t i = 0; i < count; i += LANES16, in += VEC_HALVES * p.bits) {
    vec_store(values + i, unpack_vector(p, in));
  }
}
