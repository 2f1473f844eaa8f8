/* Whether the processor has every instruction that a build's flags allow. */
#ifndef LATTICE_NODE_PROCESSOR_H
#define LATTICE_NODE_PROCESSOR_H

#include "common.h"

#ifdef __x86_64__
#include <cpuid.h>

/* `state` names the registers that the system must save, as bits of XCR0. */
INLINE bool processor_has(unsigned extended_features, unsigned state) {
  const unsigned basic = bit_OSXSAVE | bit_AVX | bit_FMA | bit_AES | bit_POPCNT;
  unsigned a, b, c, d;
  if (!__get_cpuid(1, &a, &b, &c, &d) || (c & basic) != basic) {
    return false;
  }
  __asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
  return (a & state) == state && __get_cpuid_count(7, 0, &a, &b, &c, &d) &&
         (b & extended_features) == extended_features;
}

#define AVX2_FEATURES (bit_AVX2 | bit_BMI | bit_BMI2)
#define AVX512VL_FEATURES (AVX2_FEATURES | bit_AVX512F | bit_AVX512VL | bit_AVX512BW | bit_AVX512DQ)
#define YMM_STATE 0x06
#define ZMM_STATE 0xe6

INLINE bool processor_runs_avx2(void) {
  return processor_has(AVX2_FEATURES, YMM_STATE);
}

INLINE bool processor_runs_avx512vl(void) {
  return processor_has(AVX512VL_FEATURES, ZMM_STATE);
}

INLINE bool processor_runs_avx512ifma(void) {
  return processor_has(AVX512VL_FEATURES | bit_AVX512IFMA, ZMM_STATE);
}
#else
/* From the host's C library. The bits are those of AT_HWCAP in Linux's <asm/hwcap.h>. */
unsigned long getauxval(unsigned long type);
#define AT_HWCAP 16
#define HWCAP_ASIMD (1 << 1)
#define HWCAP_AES (1 << 3)
#define HWCAP_SHA3 (1 << 17)

INLINE bool processor_has(unsigned long features) {
  return (getauxval(AT_HWCAP) & features) == features;
}

INLINE bool processor_runs_neon(void) {
  return processor_has(HWCAP_ASIMD | HWCAP_AES);
}

INLINE bool processor_runs_neon_sha3(void) {
  return processor_has(HWCAP_ASIMD | HWCAP_AES | HWCAP_SHA3);
}
#endif

#endif
