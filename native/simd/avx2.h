/* The vector interface of simd.h on x86-64 with AVX2. */
#ifndef LATTICE_SIMD_AVX2_H
#define LATTICE_SIMD_AVX2_H

#include "common.h"

/* These guards keep <immintrin.h> from pulling in the C library for an allocator. */
#define _MM_MALLOC_H_INCLUDED
#define __MM_MALLOC_H
#include <immintrin.h>

#ifdef __AVX512VL__
#include "avx512vl.h"
#endif

#define VEC_BYTES 32
typedef __m256i vec;

INLINE vec vec_load(const void *p) {
  return _mm256_loadu_si256((const vec *)p);
}

INLINE void vec_store(void *p, vec v) {
  _mm256_storeu_si256((vec *)p, v);
}

INLINE vec vec_load_halves(const void *p, ptrdiff_t step) {
  return _mm256_loadu2_m128i((const __m128i *)((const uint8_t *)p + step), (const __m128i *)p);
}

INLINE void vec_store_halves(void *p, ptrdiff_t step, vec v) {
  _mm_storeu_si128((__m128i *)p, _mm256_castsi256_si128(v));
  _mm_storeu_si128((__m128i *)((uint8_t *)p + step), _mm256_extracti128_si256(v, 1));
}

INLINE vec vec_zero(void) {
  return _mm256_setzero_si256();
}

INLINE vec vec_splat16(int value) {
  return _mm256_set1_epi16((int16_t)value);
}

INLINE vec vec_splat32(uint32_t value) {
  return _mm256_set1_epi32((int32_t)value);
}

INLINE vec vec_splat64(uint64_t value) {
  return _mm256_set1_epi64x((int64_t)value);
}

INLINE vec vec_and(vec a, vec b) {
  return _mm256_and_si256(a, b);
}

INLINE vec vec_or(vec a, vec b) {
  return _mm256_or_si256(a, b);
}

INLINE vec vec_xor(vec a, vec b) {
  return _mm256_xor_si256(a, b);
}

INLINE vec vec_andnot(vec a, vec b) {
  return _mm256_andnot_si256(b, a);
}

INLINE vec vec_add16(vec a, vec b) {
  return _mm256_add_epi16(a, b);
}

INLINE vec vec_sub16(vec a, vec b) {
  return _mm256_sub_epi16(a, b);
}

INLINE vec vec_add32(vec a, vec b) {
  return _mm256_add_epi32(a, b);
}

INLINE vec vec_sub32(vec a, vec b) {
  return _mm256_sub_epi32(a, b);
}

INLINE vec vec_shl16(vec v, int count) {
  return _mm256_slli_epi16(v, count);
}

INLINE vec vec_shr16(vec v, int count) {
  return _mm256_srli_epi16(v, count);
}

INLINE vec vec_shl32(vec v, int count) {
  return _mm256_slli_epi32(v, count);
}

INLINE vec vec_shr32(vec v, int count) {
  return _mm256_srli_epi32(v, count);
}

INLINE vec vec_shl64(vec v, int count) {
  return _mm256_slli_epi64(v, count);
}

INLINE vec vec_shr64(vec v, int count) {
  return _mm256_srli_epi64(v, count);
}

INLINE vec vec_sar16(vec v, int count) {
  return _mm256_srai_epi16(v, count);
}

INLINE vec vec_sar32(vec v, int count) {
  return _mm256_srai_epi32(v, count);
}

INLINE vec vec_swizzle(vec v, vec pattern) {
  return _mm256_shuffle_epi8(v, pattern);
}

/* Without a rotation, a shuffle does best for whole bytes. */
INLINE vec vec_rotl32(vec v, int count) {
#ifndef __AVX512VL__
  if (count == 8) {
    return vec_swizzle(v, _mm256_setr_epi64x(0x0605040702010003, 0x0e0d0c0f0a09080b,
                                             0x0605040702010003, 0x0e0d0c0f0a09080b));
  }
  if (count == 16) {
    return vec_swizzle(v, _mm256_setr_epi64x(0x0504070601000302, 0x0d0c0f0e09080b0a,
                                             0x0504070601000302, 0x0d0c0f0e09080b0a));
  }
#endif
  return vec_or(vec_shl32(v, count), vec_shr32(v, 32 - count));
}

INLINE vec vec_sign16(vec v) {
  return vec_sar16(v, 15);
}

INLINE vec vec_less16(vec a, vec b) {
  return _mm256_cmpgt_epi16(b, a);
}

INLINE vec vec_min16(vec a, vec b) {
  return _mm256_min_epi16(a, b);
}

INLINE vec vec_abs16(vec v) {
  return _mm256_abs_epi16(v);
}

INLINE vec vec_mul16(vec a, vec b) {
  return _mm256_mullo_epi16(a, b);
}

INLINE vec vec_mulq15(vec a, vec b) {
  return _mm256_mulhrs_epi16(a, b);
}

INLINE vec vec_mulhi_difference(vec a, vec b, vec c, vec d) {
  return vec_sub16(_mm256_mulhi_epi16(a, b), _mm256_mulhi_epi16(c, d));
}

INLINE vec vec_dot16(vec a, vec b) {
  return _mm256_madd_epi16(a, b);
}

/* The table of counts is a register, so its index is no memory address. */
INLINE vec vec_count_ones16(vec v) {
  vec counts = _mm256_setr_epi64x(0x0302020102010100, 0x0403030203020201, 0x0302020102010100,
                                  0x0403030203020201);
  vec nibble = vec_splat16(0x0f0f);
  vec low = _mm256_shuffle_epi8(counts, vec_and(v, nibble));
  vec high = _mm256_shuffle_epi8(counts, vec_and(vec_shr16(v, 4), nibble));
  return _mm256_maddubs_epi16(_mm256_add_epi8(low, high), vec_splat16(0x0101));
}

INLINE vec vec_narrow32(vec a, vec b) {
  return _mm256_packs_epi32(a, b);
}

INLINE vec vec_add_pairs16(vec a, vec b) {
  vec ones = vec_splat16(1);
  return _mm256_permute4x64_epi64(vec_narrow32(vec_dot16(a, ones), vec_dot16(b, ones)), 0xd8);
}

INLINE vec vec_zip_low16(vec a, vec b) {
  return _mm256_unpacklo_epi16(a, b);
}

INLINE vec vec_zip_high16(vec a, vec b) {
  return _mm256_unpackhi_epi16(a, b);
}

INLINE vec vec_zip_low32(vec a, vec b) {
  return _mm256_unpacklo_epi32(a, b);
}

INLINE vec vec_zip_high32(vec a, vec b) {
  return _mm256_unpackhi_epi32(a, b);
}

INLINE vec vec_zip_low64(vec a, vec b) {
  return _mm256_unpacklo_epi64(a, b);
}

INLINE vec vec_zip_high64(vec a, vec b) {
  return _mm256_unpackhi_epi64(a, b);
}

INLINE uint32_t vec_sign_bits16(vec v) {
  __m128i signs = _mm_packs_epi16(_mm256_castsi256_si128(v), _mm256_extracti128_si256(v, 1));
  return (uint32_t)_mm_movemask_epi8(signs);
}

/* Vector registers keep their contents long after a call returns. */
INLINE void vec_wipe_registers(void) {
#ifdef __AVX512VL__
  wipe_avx512_registers();
#endif
  _mm256_zeroall();
}

#define WORD_LANES 4
typedef uint64_t words __attribute__((vector_size(32)));

INLINE vec vec_settle(vec v) {
  __asm__ volatile("" : "+v"(v));
  return v;
}

INLINE words words_settle(words w) {
  return (words)vec_settle((vec)w);
}

INLINE words words_rotl(words w, int count) {
#ifdef __AVX512VL__
  return w << count | w >> (64 - count);
#else
  if (count == 8) {
    return (words)vec_swizzle((vec)w, _mm256_setr_epi64x(0x0605040302010007, 0x0e0d0c0b0a09080f,
                                                         0x0605040302010007, 0x0e0d0c0b0a09080f));
  }
  if (count == 56) {
    return (words)vec_swizzle((vec)w, _mm256_setr_epi64x(0x0007060504030201, 0x080f0e0d0c0b0a09,
                                                         0x0007060504030201, 0x080f0e0d0c0b0a09));
  }
  return (count == 1 ? w + w : w << count) | w >> (64 - count);
#endif
}

#endif
