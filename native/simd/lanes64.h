/*
 * Vectors of 64-bit lanes, and the best multiplier that the target has for them. No operation takes
 * a time that depends on lane values. tests/evidence/bounds/ has a second implementation over
 * intervals, so code that uses these types must keep to the operations listed here.
 *
 * `lanes64` has LANES64 lanes. It takes C's operators +, -, &, ^, << and >>, and wraps.
 *
 *   lanes64_splat(n)
 *   lanes64_constant(&n)                  the same, for a static constant in hot code
 *   lanes64_pattern(a, b, c, d)           as many of these lanes as there are
 *   lanes64_set_bits(&v, lane, word, n)   sets one lane to the low n bits of a word
 *   lanes64_get(&v, lane)                 one `lane64`
 *   lanes64_settled(v)                    v, but a sum is not regrouped across it
 *   lanes64_in_order(v)                   v, computed before all that follows
 *   lanes64_add_19_times(sum, v)
 *
 * An `operand` is what the multiplier takes, and has as many lanes. An `operand_row` is a whole
 * vector of one or two operands, and takes the operators & and |.
 *
 *   operand_row_spread(words)             every 32-bit word of lane l is words[l]
 *   operand_row_equal(row, n)             all ones in each 32-bit word that is n
 *   operand_row_first(row)
 *   operand_pick(v, mask, set, clear)     with four lanes: picks them by the numbers in `set` if
 *                                         the mask is all ones, and in `clear` if it is zero
 *
 * These take any of the three types:
 *
 *   LANES_SELECT(mask, b, a)              b where the mask is all ones, and a where it is zero
 *   LANES_SHUFFLE(a, b, ...)              picks lanes by number: first a's, and then b's
 *
 * The multiplier's own header describes the rest.
 */
#ifndef LATTICE_SIMD_LANES64_H
#define LATTICE_SIMD_LANES64_H

#include "bytes.h"
#include "simd.h"

/* A file that defines WIDEST_LANES gets 512-bit vectors where avx512vl.h allows them. */
#if defined(WIDEST_LANES) && defined(WIDE_LANES)
#define LANES64 WIDE_LANES
#elif defined(__AVX2__)
#define LANES64 4
#elif defined(__ARM_NEON) || defined(__wasm_simd128__)
#define LANES64 2
#else
#define LANES64 1
#endif

typedef uint64_t lane64;
typedef lane64 lanes64 __attribute__((vector_size(8 * LANES64)));

#define LANES_SELECT(mask, b, a) ((a) ^ ((mask) & ((a) ^ (b))))
#define LANES_SHUFFLE __builtin_shufflevector

INLINE lanes64 lanes64_splat(uint64_t n) {
  return (lanes64){0} + n;
}

/* V8 builds a literal vector from three instructions at each use, but loads one with a single. */
INLINE lanes64 lanes64_constant(const uint64_t *n) {
#ifdef __wasm_simd128__
  __asm__("" : "+r"(n));
#endif
  return lanes64_splat(*n);
}

INLINE lanes64 lanes64_pattern(uint64_t a, uint64_t b, uint64_t c, uint64_t d) {
  lanes64 v;
  UNROLL
  for (int lane = 0; lane < LANES64; lane++) {
    v[lane] = (const uint64_t[]){a, b, c, d}[lane % 4];
  }
  return v;
}

INLINE void lanes64_set_bits(lanes64 *v, size_t lane, uint64_t word, int count) {
  ((uint64_t *)v)[lane] = word & (((uint64_t)1 << count) - 1);
}

INLINE lane64 lanes64_get(const lanes64 *v, size_t lane) {
  return ((const uint64_t *)v)[lane];
}

/* Hides from the optimiser where a vector came from. */
#if LANES64 == 1
#define HIDE_VECTOR(v) ((void)0)
#elif defined(__wasm__)
#define HIDE_VECTOR(v) __asm__("" : "+r"(v))
#elif defined(__ARM_NEON)
#define HIDE_VECTOR(v) __asm__("" : "+w"(v))
#else
#define HIDE_VECTOR(v) __asm__("" : "+v"(v))
#endif

INLINE lanes64 lanes64_settled(lanes64 v) {
#ifndef __wasm__
  HIDE_VECTOR(v);
#endif
  return v;
}

/*
 * A jump that emits no code ends a block, and clang reorders instructions only within one. With 16
 * registers it would otherwise start all products at once, and spill most of them.
 */
INLINE lanes64 lanes64_in_order(lanes64 v) {
#ifdef __AVX2__
  __asm__ goto("" : : "v"(v) : : next);
next:
#endif
  return v;
}

/* Vectors have no fast 64-bit product, so clang must not see that this is one. */
INLINE lanes64 lanes64_add_19_times(lanes64 sum, lanes64 v) {
  lanes64 sixteen = v << 4, two = v + v;
  HIDE_VECTOR(sixteen);
  HIDE_VECTOR(two);
  return lanes64_settled(sum + v) + lanes64_settled(sixteen + two);
}

typedef uint32_t operand_row __attribute__((vector_size(sizeof(lanes64))));

#if defined(__AVX512IFMA__)
#include "multiplier_ifma.h"
#elif defined(__FMA__) || defined(__wasm_relaxed_simd__)
#include "multiplier_fused.h"
#else
#include "multiplier_32.h"
#endif

INLINE operand_row operand_row_spread(const uint32_t words[LANES64]) {
  operand_row row;
  UNROLL
  for (size_t i = 0; i < 2 * LANES64; i++) {
    row[i] = words[sizeof(operand) == sizeof row ? i / 2 : i % LANES64];
  }
  HIDE_VECTOR(row);
  return row;
}

INLINE operand_row operand_row_equal(operand_row row, uint32_t n) {
#if LANES64 == 1
  uint32_t equal = ~nonzero_mask(row[0] ^ n);
  return (operand_row){equal, equal};
#else
  /* Hidden, or with AVX-512 the compiler could turn a scan into loads under a secret mask. */
  operand_row equal = (operand_row)(row == n);
  HIDE_VECTOR(equal);
  return equal;
#endif
}

#if LANES64 == 4
/* The choice may be secret, since it only steers one instruction within a register. */
INLINE operand operand_pick(operand v, uint32_t mask, lanes64 if_set, lanes64 if_clear) {
  lanes64 lanes = LANES_SELECT((lanes64)vec_splat32(mask), if_set, if_clear);
  lanes64 words = (lanes << 1) + (lanes << 33) + ((uint64_t)1 << 32);
  HIDE_VECTOR(words);
  return (operand)_mm256_permutevar8x32_epi32((vec)v, (vec)words);
}
#endif

INLINE operand operand_row_first(operand_row row) {
  operand first;
  __builtin_memcpy(&first, &row, sizeof first);
  return first;
}

#endif
