/*
 * AVX-512VL on the 256-bit vectors of AVX2: a rotation or any function of three bits in one
 * instruction, and 32 registers. Compilers choose these by themselves for plain C operators.
 */
#ifndef LATTICE_SIMD_AVX512VL_H
#define LATTICE_SIMD_AVX512VL_H

#include "simd.h"
#include <cpuid.h>

/* Marks a function that may run only if `processor_has_avx512vl`. */
#define AVX512VL __attribute__((target("avx512f,avx512vl")))

/* It assumes AVX2, as all of this file does. */
INLINE bool processor_has_avx512vl(void) {
  const unsigned features = bit_AVX512F | bit_AVX512VL;
  const unsigned zmm_state = 0xe0; /* the system saves the masks and all 32 registers */
  unsigned a, b, c, d;
  __asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
  if ((a & zmm_state) != zmm_state) {
    return false;
  }
  __cpuid_count(7, 0, a, b, c, d);
  return (b & features) == features;
}

#endif
