/*
 * What AVX-512VL adds to avx2.h: 32 registers, and a rotation or any function of three bits in one
 * instruction. The compiler chooses those by itself for plain C operators.
 */
#ifndef LATTICE_SIMD_AVX512VL_H
#define LATTICE_SIMD_AVX512VL_H

/*
 * Twice the lanes of `words`, in 512 bits, for functions marked WIDE. Skylake and Cascade Lake
 * lower their clock for such vectors, so they are left to the build for IFMA, which those lack.
 */
#ifdef __AVX512IFMA__
#define WIDE_LANES 8
typedef uint64_t wide_words __attribute__((vector_size(64), aligned(32)));
#define WIDE __attribute__((min_vector_width(512)))
#endif

/* Writing the low part of a register clears the rest of it. The masks can hold comparisons. */
INLINE void wipe_avx512_registers(void) {
#define WIPE_VECTOR(n) __asm__ volatile("vpxord %%xmm" #n ", %%xmm" #n ", %%xmm" #n : : : "xmm" #n);
#define WIPE_MASK(n) __asm__ volatile("kxorw %%k" #n ", %%k" #n ", %%k" #n : : : "k" #n);
#define EIGHT(X, a, b, c, d, e, f, g, h) X(a) X(b) X(c) X(d) X(e) X(f) X(g) X(h)
  EIGHT(WIPE_VECTOR, 16, 17, 18, 19, 20, 21, 22, 23)
  EIGHT(WIPE_VECTOR, 24, 25, 26, 27, 28, 29, 30, 31)
  EIGHT(WIPE_MASK, 0, 1, 2, 3, 4, 5, 6, 7)
}

#endif
