/*
 * The multiplier of lanes64.h on doubles, with fused multiply-add. An operand stands for a signed
 * whole number, and lanes are read as signed too. Rounding must be to nearest.
 *
 *   operand_from_carry(v, below, wraps)       what v keeps of its low 51 bits, plus the carry out
 *                                             of `below`, which counts 19 times if it wraps.
 *                                             From |v| < 2^59.9 comes |operand| < 2^50 + 2^14.
 *   add_product(&low, &high, a, b)            adds halves for which a * b = low + 2^51 *
 *                                             weighted_high(high), and also LOW_BIAS and HIGH_BIAS.
 *                                             It is exact while |a * b| < 2^102.
 *   add_two_products(&low, &high, a, b, c, d) likewise for a * b + c * d, with each bias once
 *   operand_doubled(a)
 *
 * The double holds its number divided by 2^51. So every value below is a multiple of 2^-102, and none
 * is subnormal, which is the only kind that processors take longer over.
 */
#ifndef LATTICE_SIMD_MULTIPLIER_FUSED_H
#define LATTICE_SIMD_MULTIPLIER_FUSED_H

#define MULTIPLIER_BITS 52
#define SIGNED_OPERANDS 1

/*
 * The bits of 3 and of 3 * 2^-51. Each lies in the middle of its binade, where the bits of a double
 * count in steps of 2^-51 and of 2^-102. So halves that are offset by these add as integers.
 */
#define HIGH_BIAS ((uint64_t)0x4008000000000000)
#define LOW_BIAS ((uint64_t)0x3cd8000000000000)

typedef lanes64 operand;
typedef double doubles __attribute__((vector_size(sizeof(lanes64))));

/* A module that holds this is loaded only where src/backends/simd-probe.ts has seen it fuse. */
INLINE doubles multiply_add(operand a, operand b, doubles c) {
#ifdef __wasm__
  return (doubles)wasm_f64x2_relaxed_madd((vec)a, (vec)b, (vec)c);
#else
  return _mm256_fmadd_pd((doubles)a, (doubles)b, c);
#endif
}

INLINE lanes64 weighted_high(lanes64 high) {
  return high;
}

INLINE operand operand_doubled(operand a) {
  return (operand)((doubles)a + (doubles)a);
}

/* The rounded sum holds the high half. The second multiplication finds what rounding lost. */
INLINE doubles split_product(doubles *low, operand a, operand b) {
  static const uint64_t biases[2] = {HIGH_BIAS, HIGH_BIAS + 3}; /* 3, and 3 + 3 * 2^-51 */
  doubles high = multiply_add(a, b, (doubles)lanes64_constant(&biases[0]));
  *low = multiply_add(a, b, (doubles)lanes64_constant(&biases[1]) - high);
  return high;
}

INLINE void add_product(lanes64 *low, lanes64 *high, operand a, operand b) {
  doubles lost, rounded = split_product(&lost, a, b);
  *low += (lanes64)lost;
  *high += (lanes64)rounded;
}

/* Rounding loses at most 2^50 each time, so two low halves still fit their binade together. */
INLINE void add_two_products(lanes64 *low, lanes64 *high, operand a, operand b, operand c,
                             operand d) {
  doubles lost, first = split_product(&lost, a, b), both = multiply_add(c, d, first);
  *low += (lanes64)(lost + multiply_add(c, d, first - both));
  *high += (lanes64)both;
}

/*
 * The offset has three parts. 2^50 centres the bits that are kept, and 2^60 keeps the carry
 * positive. 2^62 survives the mask as the exponent of a double, which is then 2 plus the limb. The
 * subtraction at the end takes all three off again.
 */
#define CARRY_OFFSET (((uint64_t)1 << 62) + ((uint64_t)1 << 60) + ((uint64_t)1 << 50))
#define KEPT_BITS (((uint64_t)1 << 62) + ((uint64_t)1 << 51) - 1)

INLINE operand operand_from_carry(lanes64 v, lanes64 below, bool wraps) {
  static const uint64_t offset = CARRY_OFFSET, kept_bits = KEPT_BITS, nineteen = 19;
  static const uint64_t excess[2] = {(CARRY_OFFSET & KEPT_BITS) + (CARRY_OFFSET >> 51),
                                     (CARRY_OFFSET & KEPT_BITS) + (CARRY_OFFSET >> 51) * 19};
  lanes64 kept = (v + lanes64_constant(&offset)) & lanes64_constant(&kept_bits);
  lanes64 carry = (below + lanes64_constant(&offset)) >> 51;
  if (wraps) { /* The carry is below 3 * 2^10, so the product fits 16 bits. */
    carry = (lanes64)vec_mul16((vec)carry, (vec)lanes64_constant(&nineteen));
  }
  return (operand)((doubles)(kept + carry) - (doubles)lanes64_constant(&excess[wraps]));
}

#endif
