/*
 * Sets the rounding that multiplier_fused.h needs, whatever the host program has chosen for this
 * thread, and puts the host's setting back. WebAssembly always rounds to nearest.
 */
#ifndef LATTICE_SIMD_ROUNDING_H
#define LATTICE_SIMD_ROUNDING_H

#include "common.h"

#if defined(__FMA__) && !defined(__AVX512IFMA__)

/* MXCSR as the processor starts: rounding to nearest, no exception trapped, and no flag raised. */
#define DEFAULT_MXCSR 0x1f80
#define INEXACT_FLAG 0x20

INLINE uint32_t exchange_mxcsr(uint32_t next) {
  uint32_t before;
  __asm__ volatile("vstmxcsr %0\n\tvldmxcsr %1" : "=m"(before) : "m"(next) : "memory");
  return before;
}

INLINE uint32_t round_to_nearest(void) {
  return exchange_mxcsr(DEFAULT_MXCSR);
}

/* This also drops the flags that were raised. Any but "inexact" would mean a subnormal, or worse. */
INLINE void restore_rounding(uint32_t saved) {
  uint32_t ours = exchange_mxcsr(saved);
  ASSERT((ours & ~INEXACT_FLAG) == DEFAULT_MXCSR);
}

#else

INLINE uint32_t round_to_nearest(void) {
  return 0;
}

INLINE void restore_rounding(uint32_t saved) {
  (void)saved;
}

#endif

#endif
