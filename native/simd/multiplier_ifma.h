/*
 * The multiplier of lanes64.h on AVX-512 IFMA. It has the operations that multiplier_fused.h
 * describes, but for unsigned operands below 2^52, and it adds no bias.
 */
#ifndef LATTICE_SIMD_MULTIPLIER_IFMA_H
#define LATTICE_SIMD_MULTIPLIER_IFMA_H

#define MULTIPLIER_BITS 52
#define SIGNED_OPERANDS 0
#define LOW_BIAS ((uint64_t)0)
#define HIGH_BIAS ((uint64_t)0)

typedef lanes64 operand;

#if LANES64 == 8
#define ADD_HALF(half, sum, a, b)                                                                  \
  ((lanes64)_mm512_madd52##half##_epu64((__m512i)(sum), (__m512i)(a), (__m512i)(b)))
#else
#define ADD_HALF(half, sum, a, b)                                                                  \
  ((lanes64)_mm256_madd52##half##_epu64((vec)(sum), (vec)(a), (vec)(b)))
#endif

INLINE void add_product(lanes64 *low, lanes64 *high, operand a, operand b) {
  *low = ADD_HALF(lo, *low, a, b);
  *high = ADD_HALF(hi, *high, a, b);
}

INLINE void add_two_products(lanes64 *low, lanes64 *high, operand a, operand b, operand c,
                             operand d) {
  add_product(low, high, a, b);
  add_product(low, high, c, d);
}

INLINE lanes64 weighted_high(lanes64 high) {
  return high + high;
}

INLINE operand operand_from_carry(lanes64 v, lanes64 below, bool wraps) {
  lanes64 kept = v & (((uint64_t)1 << 51) - 1), carry = below >> 51;
  return wraps ? ADD_HALF(lo, kept, carry, lanes64_splat(19)) : kept + carry;
}

#endif
