/* Arithmetic modulo an odd q of at most 12289, in signed 16-bit lanes. */
#ifndef LATTICE_MODULAR_H
#define LATTICE_MODULAR_H

#include "simd/simd.h"

/*
 * Kernels copy these constants from memory once. That beats literals, which some engines rebuild
 * inside loops, and lets one kernel serve every modulus.
 */
typedef struct {
  vec q;
  vec reciprocal; /* round(2^15 / q) */
  vec inverse;    /* 1 / q mod 2^16 */
} modulus;

/* A known factor w in each lane, with |w| <= q / 2. */
typedef struct {
  vec value;
  vec scaled; /* round(w * 2^15 / q) */
} twiddle;

/* a * w mod q. Any a; |result| <= q * (1/2 + |a| / 2^16), which is at most q. */
INLINE vec mul_twiddle(vec a, twiddle w, modulus mod) {
  return vec_sub16(vec_mul16(a, w.value), vec_mul16(vec_mulq15(a, w.scaled), mod.q));
}

/* a mod q. Any a; |result| < q. */
INLINE vec reduce(vec a, modulus mod) {
  return vec_sub16(a, vec_mul16(vec_mulq15(a, mod.reciprocal), mod.q));
}

/* a mod q. Any a; 0 <= result < q. */
INLINE vec reduce_fully(vec a, modulus mod) {
  a = reduce(a, mod);
  return vec_add16(a, vec_and(vec_sign16(a), mod.q));
}

/* a * b / 2^16 mod q. Any a, and |b| <= q; |result| <= q. */
INLINE vec mul_montgomery(vec a, vec b, modulus mod) {
  return vec_mulhi_difference(a, b, vec_mul16(vec_mul16(a, b), mod.inverse), mod.q);
}

/*
 * x / 2^16 mod q, in the upper 16 bits of each 32-bit lane; the lower 16 are zero.
 * |x| <= 5 * 2^28; |result| <= |x| / 2^16 + q / 2.
 */
INLINE vec reduce_montgomery32(vec x, modulus mod) {
  return vec_sub32(x, vec_dot16(vec_mul16(x, mod.inverse), vec_shr32(mod.q, 16)));
}

#endif
