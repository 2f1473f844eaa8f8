/*
 * The vector interface. Every kernel is written once over these operations, and each backend's
 * header implements all of them. None takes a time that depends on lane values, unless noted.
 *
 * A `vec` has VEC_BYTES bytes (16 or 32), in one or two 16-byte "halves". An operation's suffix
 * gives its lane width. Arithmetic wraps. Loads and stores need no alignment.
 *
 *   vec_load, vec_store              VEC_BYTES bytes
 *   vec_load_halves(p, step)         half h comes from p + h * step bytes
 *   vec_store_halves(p, step, v)     likewise, the lower half first
 *   vec_zero, vec_splat16/32/64
 *   vec_and, vec_or, vec_xor
 *   vec_andnot(a, b)                 a & ~b
 *   vec_add16/32, vec_sub16/32
 *   vec_shl16/32/64(v, count)        count is public and below the lane width
 *   vec_shr16/32/64(v, count)        shifts zeros in
 *   vec_sar16/32(v, count)           shifts the sign in
 *   vec_rotl32(v, count)             count is a constant
 *   vec_sign16(v)                    all ones where the lane is negative
 *   vec_less16(a, b)                 all ones where a < b, signed
 *   vec_min16, vec_abs16             signed
 *   vec_mul16(a, b)                  the low 16 bits of the product
 *   vec_mulq15(a, b)                 round(a * b / 2^15); a and b are not both -32768
 *   vec_mulhi_difference(a, b, c, d) (a * b - c * d) / 2^16, if that is an integer below 2^14 in
 *                                    size
 *   vec_dot16(a, b)                  32-bit lane i is a[2i] * b[2i] + a[2i+1] * b[2i+1], signed
 *   vec_count_ones16(v)              the number of one bits in each lane
 *   vec_add_pairs16(a, b)            sums of neighbouring lanes, a's in order and then b's; each
 *                                    sum must fit a signed lane
 *   vec_narrow32(a, b)               in each half: a's four lanes, then b's; each must fit 16
 *                                    signed bits
 *   vec_zip_low16/32/64(a, b)        in each half: interleaves the lower lanes of a and b
 *   vec_zip_high16/32/64(a, b)       likewise the upper lanes
 *   vec_swizzle(v, pattern)          in each half: byte i is v's byte pattern[i], or 0 where that
 *                                    is SWIZZLE_ZERO. The pattern must be public.
 *   vec_sign_bits16(v)               bit i is the sign of lane i
 *
 * `words` is WORD_LANES 64-bit words, for code that needs only bitwise operations and rotations. It
 * takes C's operators ^, &, | and ~, and `words_rotl(w, count)` with a constant count of 1 to 63.
 */
#ifndef LATTICE_SIMD_H
#define LATTICE_SIMD_H

#include "common.h"

#define SWIZZLE_ZERO 0x80

#if defined(__AVX2__)
#include "avx2.h"
#elif defined(__ARM_NEON)
#include "neon.h"
#elif defined(__wasm_simd128__)
#include "wasm128.h"
#else
#include "portable.h"
#endif

#define VEC_HALVES (VEC_BYTES / 16)
#define LANES16 (VEC_BYTES / 2)
#define LANES32 (VEC_BYTES / 4)

/*
 * Returns its argument, computed here and now; so do `words_settle` and `vec_settle`.
 * Native compilers otherwise put off a long XOR to its end, and spill every term until then.
 */
INLINE uint64_t word_settle(uint64_t word) {
#ifndef __wasm__
  __asm__ volatile("" : "+r"(word));
#endif
  return word;
}

/* b where the mask is all ones, a where it is zero. */
INLINE vec vec_select(vec mask, vec b, vec a) {
  return vec_xor(a, vec_and(mask, vec_xor(a, b)));
}

/* Loads a vector that has several uses. gcc would otherwise read it from memory for each. */
INLINE vec vec_load_once(const void *p) {
  return vec_settle(vec_load(p));
}

/* The same 16 bytes in every half. */
INLINE vec vec_load_repeated(const void *bytes) {
  return vec_load_halves(bytes, 0);
}

/* In each half: transposes four vectors of 32-bit lanes. */
INLINE void vec_transpose32(vec v[4]) {
  vec a = vec_zip_low32(v[0], v[1]), b = vec_zip_high32(v[0], v[1]);
  vec c = vec_zip_low32(v[2], v[3]), d = vec_zip_high32(v[2], v[3]);
  v[0] = vec_zip_low64(a, c);
  v[1] = vec_zip_high64(a, c);
  v[2] = vec_zip_low64(b, d);
  v[3] = vec_zip_high64(b, d);
}

/* In each half: transposes eight vectors of 16-bit lanes. */
INLINE void vec_transpose16(vec v[8]) {
  vec low[4], high[4];
  UNROLL
  for (int i = 0; i < 4; i++) {
    low[i] = vec_zip_low16(v[2 * i], v[2 * i + 1]);
    high[i] = vec_zip_high16(v[2 * i], v[2 * i + 1]);
  }
  vec_transpose32(low);
  vec_transpose32(high);
  UNROLL
  for (int i = 0; i < 4; i++) {
    v[i] = low[i];
    v[i + 4] = high[i];
  }
}

#endif
