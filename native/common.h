/* Types and attributes that every kernel uses. */
#ifndef LATTICE_COMMON_H
#define LATTICE_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "The kernels read words from byte strings in little-endian order."
#endif

#define INLINE static inline __attribute__((always_inline, unused))
/* Also marks hot loops: a WebAssembly engine optimises a function only between calls to it. */
#define NOINLINE __attribute__((noinline))
#define ALIGNED __attribute__((aligned(32)))

/* Unrolls the loop that follows completely, so that the arrays it indexes can live in registers. */
#ifdef __clang__
#define UNROLL _Pragma("clang loop unroll(full)")
#else
#define UNROLL _Pragma("GCC unroll 64")
#endif

/* For a light loop over a Keccak state. In a download, its bytes count for more than its time. */
#ifdef __wasm__
#define UNROLL_STATE _Pragma("clang loop unroll_count(5)")
#else
#define UNROLL_STATE UNROLL
#endif

/* For other light loops. The modules with SIMD are those that nearly every page downloads. */
#ifdef __wasm_simd128__
#define UNROLL_LIGHT
#else
#define UNROLL_LIGHT UNROLL
#endif

/* Test builds check each stated range. Release builds must not: it would branch on secrets. */
#ifdef CHECK_RANGES
#define ASSERT(condition) ((condition) ? (void)0 : __builtin_trap())
#else
#define ASSERT(condition) ((void)sizeof(condition))
#endif

/*
 * gcc rounds the size of an alloca with a real division, which only its global constant propagation
 * turns into a shift. That pass skips a function without jumps, so this adds one that emits no
 * code.
 */
INLINE size_t stack_size(size_t bytes) {
#ifndef __clang__
  __asm__ goto("" : : : : next);
next:
#endif
  return bytes;
}

/*
 * An aligned array on the stack, sized by the parameter set so that small sets have less to wipe.
 */
#define STACK_ARRAY(type, count)                                                                   \
  ((type *)__builtin_alloca_with_align(stack_size((count) * sizeof(type)), 256))

INLINE uint64_t load64(const uint8_t *bytes) {
  uint64_t word;
  __builtin_memcpy(&word, bytes, sizeof word);
  return word;
}

INLINE void store64(uint8_t *bytes, uint64_t word) {
  __builtin_memcpy(bytes, &word, sizeof word);
}

INLINE size_t smaller(size_t a, size_t b) {
  return a < b ? a : b;
}

INLINE size_t larger(size_t a, size_t b) {
  return a > b ? a : b;
}

/* Hides a value from the optimiser, which could otherwise turn a mask back into a branch. */
INLINE uint32_t opaque(uint32_t value) {
  __asm__("" : "+r"(value));
  return value;
}

INLINE int64_t opaque64(int64_t value) {
  __asm__("" : "+r"(value));
  return value;
}

/* Makes the compiler finish its stores here, and load anew afterwards. */
INLINE void forget_memory(void) {
  __asm__ volatile("" : : : "memory");
}

#endif
