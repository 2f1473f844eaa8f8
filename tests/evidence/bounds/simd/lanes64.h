/*
 * C++. native/simd/lanes64.h over intervals, in the form that FORM_LANES, FORM_WIDEST_LANES,
 * MULTIPLIER_BITS and SIGNED_OPERANDS name. What comes in from outside, a number's bits or a mask,
 * is taken to be anything at all, so one run stands for every input.
 */
#ifndef LATTICE_SIMD_LANES64_H
#define LATTICE_SIMD_LANES64_H

#include "../interval.h"
#include "bytes.h"
#include "curve/number.h"

#ifdef WIDEST_LANES
#define LANES64 FORM_WIDEST_LANES
#else
#define LANES64 FORM_LANES
#endif
#define WIDE

/* The types differ, so that nothing but an operand can reach the multiplier. */
enum purpose { SUMS, OPERANDS };

template <int count, purpose> struct vector {
  interval lane[count];

  const interval &operator[](size_t at) const {
    return lane[at];
  }
};

typedef interval lane64;
typedef vector<LANES64, SUMS> lanes64;
typedef vector<LANES64, OPERANDS> operand;
typedef vector<LANES64 *(MULTIPLIER_BITS == 32 ? 2 : 1), OPERANDS> operand_row;

/* The vector whose lane l is `make(l)`. */
template <class V, class F> INLINE V each(F make) {
  V v;
  for (size_t l = 0; l < sizeof v / sizeof(interval); l++) {
    v.lane[l] = make(l);
  }
  return v;
}

#define LANE_BY_LANE(op)                                                                           \
  template <int n, purpose p>                                                                      \
  INLINE vector<n, p> operator op(const vector<n, p> &a, const vector<n, p> &b) {                  \
    return each<vector<n, p>>([&](size_t l) { return a[l] op b[l]; });                             \
  }
LANE_BY_LANE(+)
LANE_BY_LANE(-)
LANE_BY_LANE(&)
LANE_BY_LANE(|)
LANE_BY_LANE(^)

INLINE lanes64 lanes64_splat(uint64_t n) {
  return each<lanes64>([&](size_t) { return interval(n); });
}

INLINE lanes64 operator^(const lanes64 &a, uint64_t n) {
  return a ^ lanes64_splat(n);
}

INLINE lanes64 operator>>(const lanes64 &a, int bits) {
  return each<lanes64>([&](size_t l) { return a[l] >> bits; });
}

INLINE void operator+=(lanes64 &a, const lanes64 &b) {
  a = a + b;
}

template <class V> INLINE V select_lanes(const V &mask, const V &b, const V &a) {
  return each<V>([&](size_t l) {
    require(mask[l].kind == MASK, "something other than a mask selects");
    return either(a[l], b[l]);
  });
}
#define LANES_SELECT select_lanes

template <int n, purpose p, class... Picks>
INLINE vector<sizeof...(Picks), p> shuffle(const vector<n, p> &a, const vector<n, p> &b,
                                           Picks... picks) {
  return {{(picks < n ? a[picks] : b[picks - n])...}};
}
#define LANES_SHUFFLE shuffle

#define lanes64_constant(n) lanes64_splat(*(n))
#define lanes64_settled(v) (v)
#define lanes64_in_order(v) (v)

INLINE lanes64 lanes64_pattern(uint64_t a, uint64_t b, uint64_t c, uint64_t d) {
  const uint64_t four[4] = {a, b, c, d};
  return each<lanes64>([&](size_t l) { return interval(four[l % 4]); });
}

INLINE void lanes64_set_bits(lanes64 *v, size_t lane, uint64_t, int count) {
  v->lane[lane] = interval(0, power(count) - 1);
}

INLINE lane64 lanes64_get(const lanes64 *v, size_t lane) {
  return (*v)[lane];
}

INLINE lanes64 lanes64_add_19_times(const lanes64 &sum, const lanes64 &v) {
  return each<lanes64>(
      [&](size_t l) { return sum[l] + interval(19 * number_in(v[l]).low, 19 * v[l].high); });
}

/* This is where limbs leave the field. The bits stay zero, since no range depends on them. */
INLINE void number_set_bits(number *, size_t, const interval &bits) {
  unsigned_range(bits, 56, "a limb is encoded before it is reduced");
}

INLINE operand_row operand_row_spread(const uint32_t *) {
  return each<operand_row>([](size_t) { return interval(0, 0, MASK); });
}

INLINE operand_row operand_row_equal(const operand_row &, uint32_t n) {
  return each<operand_row>([&](size_t) { return interval(0, 0, MASK, (uint64_t)1 << n); });
}

INLINE operand operand_row_first(const operand_row &row) {
  return each<operand>([&](size_t l) { return row[l]; });
}

INLINE operand operand_pick(const operand &v, uint32_t, const lanes64 &set, const lanes64 &clear) {
  return each<operand>([&](size_t l) { return either(v[set[l].low], v[clear[l].low]); });
}

INLINE operand operand_from(const lanes64 &v) {
  return each<operand>([&](size_t l) { return number_in(v[l]); });
}

#include "../multipliers.h"

#endif
