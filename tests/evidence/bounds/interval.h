/*
 * C++. An interval stands for every value that one lane can hold at one point of a computation,
 * modulo 2^64. Each operation gives an interval that holds all its possible results, or ends the
 * program if it cannot.
 */
#ifndef LATTICE_BOUNDS_INTERVAL_H
#define LATTICE_BOUNDS_INTERVAL_H

#include "common.h"

typedef __int128 integer;

[[noreturn]] void fail(const char *fault);

INLINE void require(bool holds, const char *fault) {
  if (!holds) {
    fail(fault);
  }
}

INLINE integer power(int bits) {
  return (integer)1 << bits;
}

INLINE integer least(integer a, integer b) {
  return a < b ? a : b;
}

INLINE integer most(integer a, integer b) {
  return a > b ? a : b;
}

/* A mask is zero or all ones. Memory that was never written is of neither kind. */
enum lane_kind { NUMBER = 1, MASK };

struct interval {
  integer low, high;
  uint64_t kind;
  /* Bit n says that the lane is zero unless a secret digit is n, or another such bit applies. */
  uint64_t digits;

  interval() = default;
  interval(uint64_t n) : low((int64_t)n), high((int64_t)n), kind(NUMBER), digits(0) {}
  interval(integer from, integer to, lane_kind what = NUMBER, uint64_t only_for = 0)
      : low((int64_t)from), high(low + to - from), kind(what), digits(only_for) {
    require(to - from < power(64), "a column overflows");
  }
};

INLINE const interval &number_in(const interval &a) {
  require(a.kind == NUMBER, "a lane that holds no number is computed with");
  return a;
}

INLINE bool equals(const interval &a, integer n) {
  return a.kind == NUMBER && a.low == n && a.high == n;
}

/* The ends of an interval that is read as unsigned, and must then be below 2^bits. */
struct unsigned_range {
  integer low, high;

  unsigned_range(const interval &a, int bits, const char *fault)
      : low((uint64_t)number_in(a).low), high(low + a.high - a.low) {
    require(high < power(bits), fault);
  }
};

INLINE integer magnitude_of(const interval &a) {
  return most(-number_in(a).low, a.high);
}

INLINE interval either(const interval &a, const interval &b) {
  return interval(least(number_in(a).low, number_in(b).low), most(a.high, b.high));
}

INLINE interval operator+(const interval &a, const interval &b) {
  return interval(number_in(a).low + number_in(b).low, a.high + b.high);
}

INLINE interval operator-(const interval &a, const interval &b) {
  return interval(number_in(a).low - number_in(b).high, a.high - b.low);
}

INLINE interval operator*(const interval &a, const interval &b) {
  const char *fault = "a product overflows";
  unsigned_range x(a, 63, fault), y(b, 63, fault);
  require(x.high * y.high < power(64), fault);
  return interval(x.low * y.low, x.high * y.high);
}

INLINE interval operator>>(const interval &a, int bits) {
  unsigned_range x(a, 64, "a column overflows");
  return interval(x.low >> bits, x.high >> bits);
}

INLINE interval operator&(const interval &a, const interval &b) {
  if (b.kind == MASK) {
    require(b.digits, "a mask of no digit picks a candidate");
    return interval(least(number_in(a).low, 0), most(a.high, 0), NUMBER, b.digits);
  }
  if (equals(a, 0) || equals(b, -1)) {
    return number_in(a);
  }
  if (equals(b, 0) || equals(a, -1)) {
    return number_in(b);
  }
  require(equals(b, b.low) && b.low > 0 && !(b.low & (b.low + 1)), "a mask is not of low bits");
  return interval(0, number_in(a).low < 0 ? b.low : least(a.high, b.low));
}

/* At most one side is not zero. */
INLINE interval operator|(const interval &a, const interval &b) {
  require(a.digits && b.digits && !(a.digits & b.digits), "two candidates are merged");
  return interval(least(a.low, b.low), most(a.high, b.high), NUMBER, a.digits | b.digits);
}

INLINE interval operator^(const interval &a, const interval &b) {
  require(equals(b, 0) || equals(b, -1), "bits are flipped by something other than a mask");
  return equals(b, 0) ? number_in(a) : b - a;
}

INLINE void operator+=(interval &a, const interval &b) {
  a = a + b;
}

INLINE void operator>>=(interval &a, int bits) {
  a = a >> bits;
}

#endif
