/*
 * Strings of equal bit fields, lowest bit first. Eight fields of d bits fill d bytes, so one half
 * of a vector takes eight at a time. Counts are multiples of 16.
 */
#ifndef LATTICE_PACK_H
#define LATTICE_PACK_H

#include "simd/simd.h"

/*
 * `pack` may write up to this many zeros past its output, and `unpack` read as far past its input.
 */
#define PACK_SLACK 16

/* Shuffles and factors for one width of 1 to 14 bits. */
typedef struct {
  vec first_byte, next_bytes, align, mask; /* to unpack */
  vec pair, lower_bytes, upper_bytes;      /* to pack */
  int bits;
} packing;

void packing_setup(packing *p, int bits);

INLINE size_t packed_bytes(const packing *p, size_t count) {
  return count / 8 * (size_t)p->bits;
}

/* 0 <= values < 2^bits. */
void pack(const packing *p, uint8_t *out, const int16_t *values, size_t count);
void unpack(const packing *p, int16_t *values, const uint8_t *in, size_t count);

/* A field spans up to three bytes. A product shifts each lane by its own amount. */
INLINE vec unpack_vector(packing p, const uint8_t *in) {
  vec bytes = vec_load_halves(in, p.bits);
  vec low = vec_shr16(vec_mul16(vec_swizzle(bytes, p.first_byte), p.align), 8);
  vec high = vec_mul16(vec_swizzle(bytes, p.next_bytes), p.align);
  return vec_and(vec_or(low, high), p.mask);
}

/* Lane i is all ones if bit i of the next LANES16 bits is set. */
INLINE vec load_bit_masks(const uint8_t *bits) {
  static const uint16_t to_sign[16] = {1 << 15, 1 << 14, 1 << 13, 1 << 12, 1 << 11, 1 << 10,
                                       1 << 9,  1 << 8,  1 << 7,  1 << 6,  1 << 5,  1 << 4,
                                       1 << 3,  1 << 2,  1 << 1,  1};
  uint16_t word = 0;
  __builtin_memcpy(&word, bits, LANES16 / 8);
  return vec_sign16(vec_mul16(vec_splat16(word), vec_load(to_sign)));
}

/* Writes each lane's sign as one of LANES16 bits. */
INLINE void store_sign_bits(uint8_t *bits, vec v) {
  uint32_t word = vec_sign_bits16(v);
  __builtin_memcpy(bits, &word, LANES16 / 8);
}

#endif
