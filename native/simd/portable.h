/*
 * The vector interface of simd.h in plain C, one lane at a time. Comparisons are subtractions whose
 * sign passes through `opaque`, so that the compiler finds no condition to branch or select on.
 */
#ifndef LATTICE_SIMD_PORTABLE_H
#define LATTICE_SIMD_PORTABLE_H

#include "common.h"

#define VEC_BYTES 16
typedef uint16_t vec __attribute__((vector_size(16)));
typedef int16_t signed16x8 __attribute__((vector_size(16)));
typedef int32_t signed32x4 __attribute__((vector_size(16)));
typedef uint32_t unsigned32x4 __attribute__((vector_size(16)));
typedef uint64_t unsigned64x2 __attribute__((vector_size(16)));

/* Builds a vector from an expression in the lane number i. */
#define EACH_LANE16(expression)                                                                    \
  vec result = {0};                                                                                \
  UNROLL                                                                                           \
  for (int i = 0; i < 8; i++) {                                                                    \
    result[i] = (uint16_t)(expression);                                                            \
  }                                                                                                \
  return result

INLINE int32_t signed_lane(vec v, int i) {
  return (int16_t)v[i];
}

INLINE int32_t sign_mask(int32_t value) {
  return (int32_t)opaque((uint32_t)((int32_t)opaque((uint32_t)value) >> 31));
}

INLINE vec vec_load(const void *p) {
  vec v;
  __builtin_memcpy(&v, p, sizeof v);
  return v;
}

INLINE void vec_store(void *p, vec v) {
  __builtin_memcpy(p, &v, sizeof v);
}

INLINE vec vec_load_halves(const void *p, ptrdiff_t step) {
  (void)step;
  return vec_load(p);
}

INLINE void vec_store_halves(void *p, ptrdiff_t step, vec v) {
  (void)step;
  vec_store(p, v);
}

INLINE vec vec_zero(void) {
  return (vec){0};
}

INLINE vec vec_splat16(int value) {
  return vec_zero() + (uint16_t)value;
}

INLINE vec vec_splat32(uint32_t value) {
  return (vec)(unsigned32x4){value, value, value, value};
}

INLINE vec vec_splat64(uint64_t value) {
  return (vec)(unsigned64x2){value, value};
}

INLINE vec vec_and(vec a, vec b) {
  return a & b;
}

INLINE vec vec_or(vec a, vec b) {
  return a | b;
}

INLINE vec vec_xor(vec a, vec b) {
  return a ^ b;
}

INLINE vec vec_andnot(vec a, vec b) {
  return a & ~b;
}

INLINE vec vec_add16(vec a, vec b) {
  return a + b;
}

INLINE vec vec_sub16(vec a, vec b) {
  return a - b;
}

INLINE vec vec_add32(vec a, vec b) {
  return (vec)((unsigned32x4)a + (unsigned32x4)b);
}

INLINE vec vec_sub32(vec a, vec b) {
  return (vec)((unsigned32x4)a - (unsigned32x4)b);
}

INLINE vec vec_shl16(vec v, int count) {
  return v << count;
}

INLINE vec vec_shr16(vec v, int count) {
  return v >> count;
}

INLINE vec vec_shl32(vec v, int count) {
  return (vec)((unsigned32x4)v << count);
}

INLINE vec vec_shr32(vec v, int count) {
  return (vec)((unsigned32x4)v >> count);
}

INLINE vec vec_shl64(vec v, int count) {
  return (vec)((unsigned64x2)v << count);
}

INLINE vec vec_shr64(vec v, int count) {
  return (vec)((unsigned64x2)v >> count);
}

INLINE vec vec_sar16(vec v, int count) {
  return (vec)((signed16x8)v >> count);
}

INLINE vec vec_sar32(vec v, int count) {
  return (vec)((signed32x4)v >> count);
}

INLINE vec vec_swizzle(vec v, vec pattern) {
  uint8_t bytes[SWIZZLE_ZERO + 1], indices[16], result[16];
  vec_store(bytes, v);
  bytes[SWIZZLE_ZERO] = 0;
  vec_store(indices, pattern);
  UNROLL
  for (int i = 0; i < 16; i++) {
    result[i] = bytes[indices[i]];
  }
  return vec_load(result);
}

INLINE vec vec_rotl32(vec v, int count) {
  unsigned32x4 lanes = (unsigned32x4)v;
  return (vec)(lanes << count | lanes >> (32 - count));
}

INLINE vec vec_sign16(vec v) {
  EACH_LANE16(sign_mask(signed_lane(v, i)));
}

INLINE vec vec_less16(vec a, vec b) {
  EACH_LANE16(sign_mask(signed_lane(a, i) - signed_lane(b, i)));
}

INLINE vec vec_min16(vec a, vec b) {
  return b ^ ((a ^ b) & vec_less16(a, b));
}

INLINE vec vec_abs16(vec v) {
  vec sign = vec_sign16(v);
  return (v ^ sign) - sign;
}

INLINE vec vec_mul16(vec a, vec b) {
  return a * b;
}

INLINE vec vec_mulq15(vec a, vec b) {
#ifdef CHECK_RANGES
  for (int i = 0; i < 8; i++) { /* the one product on which the targets differ */
    ASSERT(signed_lane(a, i) != INT16_MIN || signed_lane(b, i) != INT16_MIN);
  }
#endif
  EACH_LANE16((signed_lane(a, i) * signed_lane(b, i) + 0x4000) >> 15);
}

INLINE vec vec_mulhi_difference(vec a, vec b, vec c, vec d) {
  EACH_LANE16((signed_lane(a, i) * signed_lane(b, i) - signed_lane(c, i) * signed_lane(d, i)) >>
              16);
}

INLINE vec vec_dot16(vec a, vec b) {
  unsigned32x4 sums = {0};
  UNROLL
  for (int i = 0; i < 4; i++) {
    sums[i] = (uint32_t)(signed_lane(a, 2 * i) * signed_lane(b, 2 * i)) +
              (uint32_t)(signed_lane(a, 2 * i + 1) * signed_lane(b, 2 * i + 1));
  }
  return (vec)sums;
}

INLINE vec vec_count_ones16(vec v) {
  unsigned64x2 x = (unsigned64x2)v;
  x -= x >> 1 & 0x5555555555555555;
  x = (x & 0x3333333333333333) + (x >> 2 & 0x3333333333333333);
  x = (x + (x >> 4)) & 0x0f0f0f0f0f0f0f0f;
  return (vec)((x + (x >> 8)) & 0x001f001f001f001f);
}

INLINE vec vec_narrow32(vec a, vec b) {
  EACH_LANE16((i < 4 ? a : b)[2 * (i % 4)]);
}

INLINE vec vec_add_pairs16(vec a, vec b) {
  EACH_LANE16((i < 4 ? a : b)[2 * (i % 4)] + (i < 4 ? a : b)[2 * (i % 4) + 1]);
}

INLINE vec vec_zip_low16(vec a, vec b) {
  return (vec){a[0], b[0], a[1], b[1], a[2], b[2], a[3], b[3]};
}

INLINE vec vec_zip_high16(vec a, vec b) {
  return (vec){a[4], b[4], a[5], b[5], a[6], b[6], a[7], b[7]};
}

INLINE vec vec_zip_low32(vec a, vec b) {
  unsigned32x4 x = (unsigned32x4)a, y = (unsigned32x4)b;
  return (vec)(unsigned32x4){x[0], y[0], x[1], y[1]};
}

INLINE vec vec_zip_high32(vec a, vec b) {
  unsigned32x4 x = (unsigned32x4)a, y = (unsigned32x4)b;
  return (vec)(unsigned32x4){x[2], y[2], x[3], y[3]};
}

INLINE vec vec_zip_low64(vec a, vec b) {
  unsigned64x2 x = (unsigned64x2)a, y = (unsigned64x2)b;
  return (vec)(unsigned64x2){x[0], y[0]};
}

INLINE vec vec_zip_high64(vec a, vec b) {
  unsigned64x2 x = (unsigned64x2)a, y = (unsigned64x2)b;
  return (vec)(unsigned64x2){x[1], y[1]};
}

INLINE uint32_t vec_sign_bits16(vec v) {
  uint32_t bits = 0;
  UNROLL
  for (int i = 0; i < 8; i++) {
    bits |= opaque(v[i] >> 15) << i;
  }
  return bits;
}

INLINE vec vec_settle(vec v) {
  return v;
}

INLINE void vec_wipe_registers(void) {}

#define WORD_LANES 1
typedef uint64_t words;

INLINE words words_rotl(words w, int count) {
  return w << count | w >> (64 - count);
}

#endif
