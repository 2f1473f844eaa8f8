/* The AES instructions of x86-64: AES-NI on one block, and VAES on a `vec` of two. */
#ifndef LATTICE_SIMD_AES_X86_H
#define LATTICE_SIMD_AES_X86_H

#include "simd.h"
#include <cpuid.h>

typedef __m128i block;

INLINE block block_load(const void *p) {
  return _mm_loadu_si128((const block *)p);
}

INLINE void block_store(void *p, block b) {
  _mm_storeu_si128((block *)p, b);
}

INLINE block block_from32(uint32_t first_word) {
  return _mm_cvtsi32_si128((int32_t)first_word);
}

/* A single load, which gcc does not make of `vec_load_repeated`. */
INLINE vec vec_broadcast_block(const void *p) {
  return _mm256_broadcastsi128_si256(block_load(p));
}

INLINE block block_aes_round(block state, block key) {
  return _mm_aesenc_si128(state, key);
}

INLINE block block_aes_last_round(block state, block key) {
  return _mm_aesenclast_si128(state, key);
}

/* The two functions below may run only if this holds. It assumes AVX2, as all of this file does. */
INLINE bool processor_has_vaes(void) {
  unsigned a, b, c, d;
  return __get_cpuid_count(7, 0, &a, &b, &c, &d) && (c & bit_VAES);
}

/* Assembly, because the intrinsics would need a flag that allows VAES throughout the file. */
INLINE vec vec_aes_round(vec state, vec key) {
  __asm__("vaesenc %1, %0, %0" : "+x"(state) : "x"(key));
  return state;
}

INLINE vec vec_aes_last_round(vec state, vec key) {
  __asm__("vaesenclast %1, %0, %0" : "+x"(state) : "x"(key));
  return state;
}

#endif
