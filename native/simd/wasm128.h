/* The vector interface of simd.h on WebAssembly's 128-bit SIMD. */
#ifndef LATTICE_SIMD_WASM128_H
#define LATTICE_SIMD_WASM128_H

#include "common.h"
#include <wasm_simd128.h>

#define VEC_BYTES 16
typedef v128_t vec;

INLINE vec vec_load(const void *p) {
  return wasm_v128_load(p);
}

INLINE void vec_store(void *p, vec v) {
  wasm_v128_store(p, v);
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
  return wasm_i64x2_const(0, 0);
}

INLINE vec vec_splat16(int value) {
  return wasm_i16x8_splat((int16_t)value);
}

INLINE vec vec_splat32(uint32_t value) {
  return wasm_u32x4_splat(value);
}

INLINE vec vec_splat64(uint64_t value) {
  return wasm_u64x2_splat(value);
}

INLINE vec vec_and(vec a, vec b) {
  return wasm_v128_and(a, b);
}

INLINE vec vec_or(vec a, vec b) {
  return wasm_v128_or(a, b);
}

INLINE vec vec_xor(vec a, vec b) {
  return wasm_v128_xor(a, b);
}

INLINE vec vec_andnot(vec a, vec b) {
  return wasm_v128_andnot(a, b);
}

INLINE vec vec_add16(vec a, vec b) {
  return wasm_i16x8_add(a, b);
}

INLINE vec vec_sub16(vec a, vec b) {
  return wasm_i16x8_sub(a, b);
}

INLINE vec vec_add32(vec a, vec b) {
  return wasm_i32x4_add(a, b);
}

INLINE vec vec_sub32(vec a, vec b) {
  return wasm_i32x4_sub(a, b);
}

INLINE vec vec_shl16(vec v, int count) {
  return wasm_i16x8_shl(v, count);
}

INLINE vec vec_shr16(vec v, int count) {
  return wasm_u16x8_shr(v, count);
}

INLINE vec vec_shl32(vec v, int count) {
  return wasm_i32x4_shl(v, count);
}

INLINE vec vec_shr32(vec v, int count) {
  return wasm_u32x4_shr(v, count);
}

INLINE vec vec_shl64(vec v, int count) {
  return wasm_i64x2_shl(v, count);
}

INLINE vec vec_shr64(vec v, int count) {
  return wasm_u64x2_shr(v, count);
}

INLINE vec vec_sar16(vec v, int count) {
  return wasm_i16x8_shr(v, count);
}

INLINE vec vec_sar32(vec v, int count) {
  return wasm_i32x4_shr(v, count);
}

INLINE vec vec_swizzle(vec v, vec pattern) {
  return wasm_i8x16_swizzle(v, pattern);
}

INLINE vec vec_rotl32(vec v, int count) {
  if (count == 8) {
    return vec_swizzle(v, wasm_u64x2_const(0x0605040702010003, 0x0e0d0c0f0a09080b));
  }
  if (count == 16) {
    return wasm_i16x8_shuffle(v, v, 1, 0, 3, 2, 5, 4, 7, 6);
  }
  return vec_or(vec_shl32(v, count), vec_shr32(v, 32 - count));
}

INLINE vec vec_sign16(vec v) {
  return vec_sar16(v, 15);
}

INLINE vec vec_less16(vec a, vec b) {
  return wasm_i16x8_lt(a, b);
}

INLINE vec vec_min16(vec a, vec b) {
  return wasm_i16x8_min(a, b);
}

INLINE vec vec_abs16(vec v) {
  return wasm_i16x8_abs(v);
}

INLINE vec vec_mul16(vec a, vec b) {
  return wasm_i16x8_mul(a, b);
}

/* The two forms differ only for -32768 * -32768, and on x86 the relaxed one is a single instruction. */
INLINE vec vec_mulq15(vec a, vec b) {
#ifdef __wasm_relaxed_simd__
  return wasm_i16x8_relaxed_q15mulr(a, b);
#else
  return wasm_i16x8_q15mulr_sat(a, b);
#endif
}

/* The two products have equal low halves, so they round alike. */
INLINE vec vec_mulhi_difference(vec a, vec b, vec c, vec d) {
  return vec_sar16(vec_sub16(vec_mulq15(a, b), vec_mulq15(c, d)), 1);
}

INLINE vec vec_dot16(vec a, vec b) {
  return wasm_i32x4_dot_i16x8(a, b);
}

INLINE vec vec_count_ones16(vec v) {
  return wasm_u16x8_extadd_pairwise_u8x16(wasm_i8x16_popcnt(v));
}

INLINE vec vec_narrow32(vec a, vec b) {
  return wasm_i16x8_narrow_i32x4(a, b);
}

INLINE vec vec_add_pairs16(vec a, vec b) {
  return vec_narrow32(wasm_i32x4_extadd_pairwise_i16x8(a), wasm_i32x4_extadd_pairwise_i16x8(b));
}

INLINE vec vec_zip_low16(vec a, vec b) {
  return wasm_i16x8_shuffle(a, b, 0, 8, 1, 9, 2, 10, 3, 11);
}

INLINE vec vec_zip_high16(vec a, vec b) {
  return wasm_i16x8_shuffle(a, b, 4, 12, 5, 13, 6, 14, 7, 15);
}

INLINE vec vec_zip_low32(vec a, vec b) {
  return wasm_i32x4_shuffle(a, b, 0, 4, 1, 5);
}

INLINE vec vec_zip_high32(vec a, vec b) {
  return wasm_i32x4_shuffle(a, b, 2, 6, 3, 7);
}

INLINE vec vec_zip_low64(vec a, vec b) {
  return wasm_i64x2_shuffle(a, b, 0, 2);
}

INLINE vec vec_zip_high64(vec a, vec b) {
  return wasm_i64x2_shuffle(a, b, 1, 3);
}

INLINE uint32_t vec_sign_bits16(vec v) {
  return wasm_i16x8_bitmask(v);
}

/* A module cannot reach the engine's registers. */
INLINE void vec_wipe_registers(void) {}

#define WORD_LANES 2
typedef uint64_t words __attribute__((vector_size(16)));

INLINE vec vec_settle(vec v) {
  return v;
}

INLINE words words_settle(words w) {
  return w;
}

INLINE words words_rotl(words w, int count) {
  return w << count | w >> (64 - count);
}

#endif
