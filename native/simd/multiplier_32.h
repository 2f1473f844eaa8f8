/*
 * The multiplier of lanes64.h where products have 32-bit operands. Every operand must fit 32 bits.
 *
 *   operand_from(v)
 *   operand_sum(a, b)
 *   operand_times(a, n)     for a constant n
 *   operand_product(a, b)
 *   lanes64_without(v, w)   v - w, where w is a sum of some of the products that v is a sum of
 *
 * With two lanes there are also these, and an `operand_row` takes the operators + and ^ too.
 *
 *   ROW_OF_LANE(two, lane)      that lane of two[0] in both lanes, and then that of two[1]
 *   operand_row_second_lanes()  all ones in the second lane of each operand
 *   operand_of_lane(&v, lane)   that lane in both
 *   operand_set(&a, first, second)
 */
#ifndef LATTICE_SIMD_MULTIPLIER_32_H
#define LATTICE_SIMD_MULTIPLIER_32_H

#define MULTIPLIER_BITS 32

typedef uint32_t operand __attribute__((vector_size(4 * LANES64)));

INLINE lanes64 lanes64_without(lanes64 whole, lanes64 part) {
  return whole - part;
}

#ifdef __wasm_simd128__

/* If clang can see where an operand came from, it widens it and emits the far slower i64x2.mul. */
INLINE vec operand_hidden(operand a) {
  vec v = (vec)LANES_SHUFFLE(a, a, 0, 1, -1, -1);
  HIDE_VECTOR(v);
  return v;
}

INLINE operand operand_from(lanes64 v) {
  return (operand)LANES_SHUFFLE((__u32x4)v, (__u32x4)v, 0, 2);
}

INLINE lanes64 operand_product(operand a, operand b) {
  return (lanes64)wasm_u64x2_extmul_low_u32x4(operand_hidden(a), operand_hidden(b));
}

#else

INLINE operand operand_from(lanes64 v) {
  return __builtin_convertvector(v, operand);
}

INLINE lanes64 operand_product(operand a, operand b) {
  return __builtin_convertvector(a, lanes64) * __builtin_convertvector(b, lanes64);
}

#endif

INLINE operand operand_sum(operand a, operand b) {
  return a + b;
}

INLINE operand operand_times(operand a, uint32_t n) {
  return n == 2 ? a + a : a * n;
}

#if LANES64 == 2
#define ROW_OF_LANE(two, lane)                                                                     \
  LANES_SHUFFLE((operand_row)(two)[0], (operand_row)(two)[1], 2 * lane, 2 * lane, 4 + 2 * lane,    \
                4 + 2 * lane)

INLINE operand_row operand_row_second_lanes(void) {
  return (operand_row){0, UINT32_MAX, 0, UINT32_MAX};
}

INLINE operand operand_of_lane(const lanes64 *v, size_t lane) {
  return (operand){0} + ((const uint32_t *)v)[2 * lane];
}

/* One store, so that a load of the whole operand need not wait for the cache. */
INLINE void operand_set(operand *out, lane64 first, lane64 second) {
  *(uint64_t *)out = first | second << 32;
}
#endif

#endif
