/*
 * Vectors for multi-word arithmetic on four numbers at once. No operation takes a time that depends
 * on lane values.
 *
 * `limbs` holds one 32-bit limb of each number, and takes C's operators. Its lanes may be wider
 * than 32 bits, so results must not rely on wrapping.
 *
 *   limbs_load, limbs_store          from and to four uint32_t
 *   LIMBS_SHUFFLE(a, b, i, j, k, l)  lanes 0 to 3 are a's, and 4 to 7 are b's
 *   limbs_swap_neighbours(v)         lanes 1, 0, 3, 2
 *   limbs_swap_halves(v)             lanes 2, 3, 0, 1
 *   limbs_splat(n)
 *   limbs_mask(bit)                  all ones if the bit is 1, and zero if it is 0
 *   limbs_triple(v)                  3 * v, by additions
 *
 * A multiplier takes a group of GROUP_LANES lanes at a time: all four, two or one. A `factor` holds
 * a group's limbs, and a `wide` its 64-bit sums, which take C's operators.
 *
 *   factor_load(lanes)               the group that starts at this lane of a `limbs` in memory
 *   factor_splat(n)
 *   factor_sum(f, g)                 the result fits 32 bits
 *   factor_times(f, n)               likewise, and n is a constant
 *   wide_product(f, g)
 *   wide_times_19(w)
 *   wide_settled(w)                  w, but a sum is not regrouped across it, which costs registers
 *   limbs_join(groups, step)         group g is groups[g * step], whose lanes fit 32 bits
 *
 * `limb_rows` is a whole vector, for scanning tables, and takes C's bitwise operators.
 *
 *   limb_rows_equal(four, n)         all ones in each 32-bit lane i where four[i % 4] is n
 */
#ifndef LATTICE_SIMD_LIMBS_H
#define LATTICE_SIMD_LIMBS_H

#include "bytes.h"
#include "simd.h"

typedef uint64_t limb_rows __attribute__((vector_size(VEC_BYTES)));

#if defined(__AVX2__)

#define GROUP_LANES 4
typedef uint64_t limb_lane;
typedef limb_lane limbs __attribute__((vector_size(32)));
typedef limbs factor, wide;

INLINE limbs limbs_load(const uint32_t four[4]) {
  return (limbs)_mm256_cvtepu32_epi64(_mm_loadu_si128((const __m128i *)four));
}

INLINE factor factor_load(const limb_lane *lanes) {
  return *(const factor *)lanes;
}

INLINE factor factor_splat(uint32_t n) {
  return (factor)vec_splat64(n);
}

INLINE wide wide_settled(wide w) {
  __asm__("" : "+x"(w));
  return w;
}

INLINE wide wide_product(factor f, factor g) {
  return (wide)_mm256_mul_epu32((vec)f, (vec)g);
}

INLINE wide wide_times_19(wide w) {
  return wide_settled(w << 4) + wide_settled(wide_settled(w + w) + w);
}

INLINE factor factor_sum(factor f, factor g) {
  return f + g;
}

INLINE factor factor_times(factor f, uint32_t n) {
  return n == 1 ? f : n == 2 ? f + f : wide_settled(wide_product(f, factor_splat(n)));
}

INLINE limbs limbs_join(const wide *groups, size_t step) {
  (void)step;
  return groups[0];
}

#else

typedef uint32_t limb_lane;
typedef limb_lane limbs __attribute__((vector_size(16)));

INLINE limbs limbs_load(const uint32_t four[4]) {
  limbs loaded;
  __builtin_memcpy(&loaded, four, sizeof loaded);
  return loaded;
}

#if defined(__wasm_simd128__)

#define GROUP_LANES 2
typedef limbs factor; /* in the lower two lanes */
typedef uint64_t wide __attribute__((vector_size(16)));

/* If clang can see where a factor came from, it widens it and emits the far slower i64x2.mul. */
INLINE factor factor_hidden(vec v) {
  __asm__("" : "+r"(v));
  return (factor)v;
}

INLINE factor factor_load(const limb_lane *lanes) {
  return factor_hidden(wasm_v128_load64_zero(lanes));
}

INLINE factor factor_splat(uint32_t n) {
  return factor_hidden(vec_splat32(n));
}

INLINE factor factor_sum(factor f, factor g) {
  return factor_hidden((vec)(f + g));
}

INLINE factor factor_times(factor f, uint32_t n) {
  return n == 1 ? f : n == 2 ? factor_sum(f, f) : factor_hidden((vec)(f * factor_splat(n)));
}

INLINE wide wide_settled(wide w) {
  return w;
}

INLINE wide wide_times_19(wide w) {
  return (wide)factor_hidden((vec)(w << 4)) + (wide)factor_hidden((vec)(w + w)) + w;
}

INLINE wide wide_product(factor f, factor g) {
  return (wide)wasm_u64x2_extmul_low_u32x4((vec)f, (vec)g);
}

INLINE limbs limbs_join(const wide *groups, size_t step) {
  return (limbs)wasm_i32x4_shuffle((vec)groups[0], (vec)groups[step], 0, 2, 4, 6);
}

#elif defined(__ARM_NEON)

#define GROUP_LANES 2
typedef uint32x2_t factor;
typedef uint64x2_t wide;

INLINE factor factor_load(const limb_lane *lanes) {
  return vld1_u32(lanes);
}

INLINE factor factor_splat(uint32_t n) {
  return vdup_n_u32(n);
}

INLINE factor factor_sum(factor f, factor g) {
  return f + g;
}

INLINE factor factor_times(factor f, uint32_t n) {
  return f * n;
}

INLINE wide wide_settled(wide w) {
  __asm__("" : "+w"(w));
  return w;
}

/* NEON has no 64-bit multiplier, so clang must not see a product. */
INLINE wide wide_times_19(wide w) {
  return wide_settled(w << 4) + wide_settled(wide_settled(w + w) + w);
}

INLINE wide wide_product(factor f, factor g) {
  return vmull_u32(f, g);
}

INLINE limbs limbs_join(const wide *groups, size_t step) {
  return (limbs)vuzp1q_u32((uint32x4_t)groups[0], (uint32x4_t)groups[step]);
}

#else

#define GROUP_LANES 1
typedef uint64_t factor, wide;

INLINE factor factor_load(const limb_lane *lanes) {
  return *lanes;
}

INLINE factor factor_splat(uint32_t n) {
  return n;
}

INLINE wide wide_product(factor f, factor g) {
  return f * g;
}

INLINE limbs limbs_join(const wide *groups, size_t step) {
  return (limbs){(uint32_t)groups[0], (uint32_t)groups[step], (uint32_t)groups[2 * step],
                 (uint32_t)groups[3 * step]};
}

INLINE wide wide_times_19(wide w) {
  return 19 * w;
}

INLINE factor factor_sum(factor f, factor g) {
  return f + g;
}

INLINE factor factor_times(factor f, uint32_t n) {
  return f * n;
}

INLINE wide wide_settled(wide w) {
  return w;
}

#endif
#endif

#ifdef __clang__
#define LIMBS_SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define LIMBS_SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (limbs){__VA_ARGS__})
#endif

/* Left to itself, gcc picks vpermq for both of these, which is slow on AMD processors. */
INLINE limbs limbs_swap_neighbours(limbs v) {
#if GROUP_LANES == 4
  return (limbs)_mm256_shuffle_epi32((vec)v, 0x4e);
#else
  return LIMBS_SHUFFLE(v, v, 1, 0, 3, 2);
#endif
}

INLINE limbs limbs_swap_halves(limbs v) {
#if GROUP_LANES == 4
  return (limbs)_mm256_permute2x128_si256((vec)v, (vec)v, 1);
#else
  return LIMBS_SHUFFLE(v, v, 2, 3, 0, 1);
#endif
}

#define LANE_SET (~(limb_lane)0)

INLINE limbs limbs_splat(limb_lane n) {
#ifdef __wasm_simd128__
  return factor_splat(n);
#else
  return (limbs){0} + n;
#endif
}

INLINE limbs limbs_mask(uint32_t bit) {
  return limbs_splat((limb_lane)opaque64(-(int64_t)bit));
}

INLINE limbs limbs_triple(limbs v) {
  limbs twice = v + v;
#ifdef __wasm_simd128__
  twice = factor_hidden((vec)twice); /* or clang multiplies */
#endif
  return twice + v;
}

INLINE void limbs_store(uint32_t four[4], limbs v) {
  UNROLL
  for (int lane = 0; lane < 4; lane++) {
    four[lane] = (uint32_t)v[lane];
  }
}

INLINE limb_rows limb_rows_equal(const uint32_t four[4], uint32_t n) {
#if GROUP_LANES > 1
  typedef uint32_t lanes32 __attribute__((vector_size(VEC_BYTES)));
  /* Settled, or with AVX-512 the compiler could turn a scan into loads under a secret mask. */
  return (limb_rows)vec_settle((vec)((lanes32)vec_load_repeated(four) == n));
#else
  return ~(limb_rows){nonzero_mask(four[0] ^ n) | (uint64_t)nonzero_mask(four[1] ^ n) << 32,
                      nonzero_mask(four[2] ^ n) | (uint64_t)nonzero_mask(four[3] ^ n) << 32};
#endif
}

#endif
