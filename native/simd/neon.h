/* The vector interface of simd.h on AArch64's NEON. */
#ifndef LATTICE_SIMD_NEON_H
#define LATTICE_SIMD_NEON_H

#include "common.h"
#include <arm_neon.h>

#define VEC_BYTES 16
typedef int16x8_t vec;

INLINE vec vec_load(const void *p) {
  return (vec)vld1q_u8(p);
}

INLINE void vec_store(void *p, vec v) {
  vst1q_u8(p, (uint8x16_t)v);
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
  return vdupq_n_s16(0);
}

INLINE vec vec_splat16(int value) {
  return vdupq_n_s16((int16_t)value);
}

INLINE vec vec_splat32(uint32_t value) {
  return (vec)vdupq_n_u32(value);
}

INLINE vec vec_splat64(uint64_t value) {
  return (vec)vdupq_n_u64(value);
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

/* Arithmetic is done on unsigned lanes, which wrap. */
INLINE vec vec_add16(vec a, vec b) {
  return (vec)((uint16x8_t)a + (uint16x8_t)b);
}

INLINE vec vec_sub16(vec a, vec b) {
  return (vec)((uint16x8_t)a - (uint16x8_t)b);
}

INLINE vec vec_add32(vec a, vec b) {
  return (vec)((uint32x4_t)a + (uint32x4_t)b);
}

INLINE vec vec_sub32(vec a, vec b) {
  return (vec)((uint32x4_t)a - (uint32x4_t)b);
}

/* C's shifts, because the intrinsics take only literal counts. */
INLINE vec vec_shl16(vec v, int count) {
  return (vec)((uint16x8_t)v << count);
}

INLINE vec vec_shr16(vec v, int count) {
  return (vec)((uint16x8_t)v >> count);
}

INLINE vec vec_shl32(vec v, int count) {
  return (vec)((uint32x4_t)v << count);
}

INLINE vec vec_shr32(vec v, int count) {
  return (vec)((uint32x4_t)v >> count);
}

INLINE vec vec_shl64(vec v, int count) {
  return (vec)((uint64x2_t)v << count);
}

INLINE vec vec_shr64(vec v, int count) {
  return (vec)((uint64x2_t)v >> count);
}

INLINE vec vec_sar16(vec v, int count) {
  return v >> count;
}

INLINE vec vec_sar32(vec v, int count) {
  return (vec)((int32x4_t)v >> count);
}

/* The table is a register, so its index is no memory address. */
INLINE vec vec_swizzle(vec v, vec pattern) {
  return (vec)vqtbl1q_u8((uint8x16_t)v, (uint8x16_t)pattern);
}

INLINE vec vec_rotl32(vec v, int count) {
  if (count == 8) {
    return vec_swizzle(v, (vec)(uint64x2_t){0x0605040702010003, 0x0e0d0c0f0a09080b});
  }
  if (count == 16) {
    return vrev32q_s16(v);
  }
  return vec_shl32(v, count) | vec_shr32(v, 32 - count);
}

INLINE vec vec_sign16(vec v) {
  return vec_sar16(v, 15);
}

INLINE vec vec_less16(vec a, vec b) {
  return (vec)vcltq_s16(a, b);
}

INLINE vec vec_min16(vec a, vec b) {
  return vminq_s16(a, b);
}

INLINE vec vec_abs16(vec v) {
  return vabsq_s16(v);
}

INLINE vec vec_mul16(vec a, vec b) {
  return (vec)((uint16x8_t)a * (uint16x8_t)b);
}

INLINE vec vec_mulq15(vec a, vec b) {
  return vqrdmulhq_s16(a, b);
}

/* The two products have equal low halves, so their doubles are truncated alike. */
INLINE vec vec_mulhi_difference(vec a, vec b, vec c, vec d) {
  return vhsubq_s16(vqdmulhq_s16(a, b), vqdmulhq_s16(c, d));
}

INLINE vec vec_dot16(vec a, vec b) {
  return (vec)vpaddq_s32(vmull_s16(vget_low_s16(a), vget_low_s16(b)), vmull_high_s16(a, b));
}

INLINE vec vec_count_ones16(vec v) {
  return (vec)vpaddlq_u8(vcntq_u8((uint8x16_t)v));
}

INLINE vec vec_narrow32(vec a, vec b) {
  return vuzp1q_s16(a, b);
}

INLINE vec vec_add_pairs16(vec a, vec b) {
  return vpaddq_s16(a, b);
}

INLINE vec vec_zip_low16(vec a, vec b) {
  return vzip1q_s16(a, b);
}

INLINE vec vec_zip_high16(vec a, vec b) {
  return vzip2q_s16(a, b);
}

INLINE vec vec_zip_low32(vec a, vec b) {
  return (vec)vzip1q_s32((int32x4_t)a, (int32x4_t)b);
}

INLINE vec vec_zip_high32(vec a, vec b) {
  return (vec)vzip2q_s32((int32x4_t)a, (int32x4_t)b);
}

INLINE vec vec_zip_low64(vec a, vec b) {
  return (vec)vzip1q_s64((int64x2_t)a, (int64x2_t)b);
}

INLINE vec vec_zip_high64(vec a, vec b) {
  return (vec)vzip2q_s64((int64x2_t)a, (int64x2_t)b);
}

INLINE uint32_t vec_sign_bits16(vec v) {
  return vaddvq_u16((uint16x8_t)vec_sign16(v) & (uint16x8_t){1, 2, 4, 8, 16, 32, 64, 128});
}

/*
 * Registers keep their contents long after a call returns, and with so many that holds for the
 * general ones too. The compiler gives the caller back its own halves of v8 to v15.
 */
INLINE void vec_wipe_registers(void) {
#define EACH_TO_18(X)                                                                              \
  X(0)                                                                                             \
  X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15) X(16) X(17) X(18)
#define EACH_FROM_19(X)                                                                            \
  X(19) X(20) X(21) X(22) X(23) X(24) X(25) X(26) X(27) X(28) X(29) X(30) X(31)
#define WIPE_VECTOR(n) __asm__ volatile("movi v" #n ".16b, #0" : : : "v" #n);
#define WIPE_GENERAL(n) __asm__ volatile("mov x" #n ", xzr" : : : "x" #n);
  EACH_TO_18(WIPE_VECTOR)
  EACH_FROM_19(WIPE_VECTOR)
  EACH_TO_18(WIPE_GENERAL)
}

#define WORD_LANES 2
typedef uint64_t words __attribute__((vector_size(16)));

/* No instruction reads its operands from memory, and 32 registers are seldom short. */
INLINE vec vec_settle(vec v) {
  return v;
}

INLINE words words_settle(words w) {
  __asm__("" : "+w"(w));
  return w;
}

/* With SHA3, the compiler joins this and an XOR into one instruction. */
INLINE words words_rotl(words w, int count) {
  return w << count | w >> (64 - count);
}

#endif
