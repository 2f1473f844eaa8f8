/* C++. The three multipliers of native/simd/ over intervals. Each checks what its header requires. */
#ifndef LATTICE_BOUNDS_MULTIPLIERS_H
#define LATTICE_BOUNDS_MULTIPLIERS_H

#define PAST_EXACT_RANGE "a product passes its exact range"

#if MULTIPLIER_BITS == 32

/* Sums of operands wrap at 32 bits, which does no harm if their true value fits once it is used. */
INLINE interval fitted(const interval &a) {
  unsigned_range(a, 32, PAST_EXACT_RANGE);
  return a;
}

#define operand_sum(a, b) ((a) + (b))

INLINE operand operand_times(const operand &a, uint32_t n) {
  return each<operand>([&](size_t l) { return a[l] * n; });
}

INLINE lanes64 operand_product(const operand &a, const operand &b) {
  return each<lanes64>([&](size_t l) { return fitted(a[l]) * fitted(b[l]); });
}

INLINE lanes64 lanes64_without(const lanes64 &whole, const lanes64 &) {
  return each<lanes64>([&](size_t l) {
    return interval(0, unsigned_range(whole[l], 64, "a column overflows").high);
  });
}

#if LANES64 == 2
#define ROW_OF_LANE(two, l) (operand_row{{(two)[0][l], (two)[0][l], (two)[1][l], (two)[1][l]}})
#define operand_row_second_lanes() (operand_row{{0, UINT64_MAX, 0, UINT64_MAX}})

INLINE operand operand_of_lane(const lanes64 *v, size_t lane) {
  return {{(*v)[lane], (*v)[lane]}};
}

INLINE void operand_set(operand *out, const lane64 &first, const lane64 &second) {
  *out = {{fitted(first), fitted(second)}};
}
#endif

#elif SIGNED_OPERANDS

#define HIGH_BIAS ((uint64_t)0x4008000000000000)
#define LOW_BIAS ((uint64_t)0x3cd8000000000000)
#define weighted_high(high) (high)
#define operand_doubled(a) ((a) + (a))

INLINE operand operand_from_carry(const lanes64 &v, const lanes64 &below, bool wraps) {
  return each<operand>([&](size_t l) {
    for (const interval &sum : (const interval[]){v[l], below[l]}) {
      require(magnitude_of(sum) < power(60) - power(56), "a column overflows");
    }
    integer weight = wraps ? 19 : 1, half = power(50);
    bool is_small = magnitude_of(v[l]) < half;
    return (is_small ? v[l] : interval(-half, half - 1)) +
           interval(weight * ((below[l].low + half) >> 51),
                    weight * ((below[l].high + half) >> 51));
  });
}

/* Each product is rounded to a multiple of 2^51, and so loses at most 2^50. */
INLINE void add_rounded(lanes64 *low, lanes64 *high, size_t l, integer size, int products) {
  integer lost = products * power(50), rounded = (size + lost) >> 51;
  require(rounded < power(51), PAST_EXACT_RANGE);
  low->lane[l] += interval(-lost, lost) + LOW_BIAS;
  high->lane[l] += interval(-rounded, rounded) + HIGH_BIAS;
}

INLINE void add_product(lanes64 *low, lanes64 *high, const operand &a, const operand &b) {
  for (size_t l = 0; l < LANES64; l++) {
    add_rounded(low, high, l, magnitude_of(a[l]) * magnitude_of(b[l]), 1);
  }
}

INLINE void add_two_products(lanes64 *low, lanes64 *high, const operand &a, const operand &b,
                             const operand &c, const operand &d) {
  for (size_t l = 0; l < LANES64; l++) {
    integer first = magnitude_of(a[l]) * magnitude_of(b[l]);
    add_rounded(low, high, l, first + magnitude_of(c[l]) * magnitude_of(d[l]), 2);
  }
}

#else

#define LOW_BIAS ((uint64_t)0)
#define HIGH_BIAS ((uint64_t)0)
#define weighted_high(high) ((high) + (high))

INLINE operand operand_from_carry(const lanes64 &v, const lanes64 &below, bool wraps) {
  return each<operand>([&](size_t l) {
    unsigned_range(v[l], 64, "a column overflows");
    return (v[l] & (uint64_t)(power(51) - 1)) + (below[l] >> 51) * (wraps ? 19 : 1);
  });
}

INLINE void add_product(lanes64 *low, lanes64 *high, const operand &a, const operand &b) {
  for (size_t l = 0; l < LANES64; l++) {
    integer size = unsigned_range(a[l], 52, PAST_EXACT_RANGE).high *
                   unsigned_range(b[l], 52, PAST_EXACT_RANGE).high;
    low->lane[l] += interval(0, least(size, power(52) - 1));
    high->lane[l] += interval(0, size >> 52);
  }
}

INLINE void add_two_products(lanes64 *low, lanes64 *high, const operand &a, const operand &b,
                             const operand &c, const operand &d) {
  add_product(low, high, a, b);
  add_product(low, high, c, d);
}

#endif

#endif
