/*
 * Bernstein and Yang's "safegcd". Division steps take (f, g) from (p, x) to (1 or -1, 0), while d
 * and e keep f = d * x and g = e * x modulo p. With delta starting at 1/2, Wuille's bound for
 * libsecp256k1 is (45907 * bits + 26313) / 19929 steps: 591 for 256 bits, and 885 for 384.
 */
#include "inverse.h"
#include "simd/limbs.h"

#define DIGIT_BITS 30 /* also the steps in a batch */
#define DIGIT_MASK ((1 << DIGIT_BITS) - 1)
#define MAX_DIGITS 13

/* All digits but the one at `top`, which carries the sign, are in [0, 2^30). */
typedef struct {
  int32_t digit[MAX_DIGITS];
} integer;

typedef struct {
  integer value;
  uint32_t inverse;
  int top;
} modulus;

/* A batch takes (f, g) to (u * f + v * g, q * f + r * g) / 2^30. |u| + |v|, |q| + |r| <= 2^30. */
typedef struct {
  int64_t u, v, q, r;
} transition;

/* Runs a batch on the lowest digits, which decide it. `zeta` is -(delta + 1/2). */
static NOINLINE int64_t divide_steps(transition *out, int64_t zeta, int64_t f, int64_t g) {
  /* The rows u + 2^32 * v and q + 2^32 * r. They are unsigned so that they may wrap. */
  uint64_t f_row = 1, g_row = (uint64_t)1 << 32;
  for (int step = 0; step < DIGIT_BITS; step++) {
    int64_t positive = opaque64(zeta >> 63), odd = opaque64(-(g & 1)), swap = positive & odd;
    int64_t g_change = ((f ^ positive) - positive) & odd;
    uint64_t row_change = ((f_row ^ positive) - positive) & odd;
    f ^= (f ^ g) & swap;
    g = (g + g_change) >> 1;
    g_row += row_change;
    f_row = 2 * (f_row + (g_row & swap));
    zeta = (zeta ^ swap) - 1;
  }
  out->u = (int32_t)f_row;
  out->v = (int64_t)(f_row - out->u) >> 32;
  out->q = (int32_t)g_row;
  out->r = (int64_t)(g_row - out->q) >> 32;
  return zeta;
}

INLINE int64_t sign_of(const integer *a, const modulus *p) {
  return opaque64((int64_t)a->digit[p->top] >> 63);
}

/*
 * Applies a transition, and adds the multiples of p that make each division exact. They are chosen
 * as if p had first been added to a negative input, which keeps numbers within (-2p, p). With
 * `modular` 0 rather than all ones, nothing is added.
 */
static NOINLINE void apply(const transition *t, integer *a, integer *b, const modulus *p,
                           int64_t modular) {
  int64_t u = t->u, v = t->v, q = t->q, r = t->r;
  int64_t a_negative = sign_of(a, p) & modular, b_negative = sign_of(b, p) & modular;
  int64_t for_a = (u & a_negative) + (v & b_negative), for_b = (q & a_negative) + (r & b_negative);
  int64_t next_a = u * a->digit[0] + v * b->digit[0], next_b = q * a->digit[0] + r * b->digit[0];
  for_a -= ((uint32_t)next_a * p->inverse + for_a) & DIGIT_MASK;
  for_b -= ((uint32_t)next_b * p->inverse + for_b) & DIGIT_MASK;
  next_a = (next_a + for_a * p->value.digit[0]) >> DIGIT_BITS;
  next_b = (next_b + for_b * p->value.digit[0]) >> DIGIT_BITS;
  const int top = p->top;
  for (int i = 1; i <= top; i++) {
    next_a += u * a->digit[i] + v * b->digit[i] + for_a * p->value.digit[i];
    next_b += q * a->digit[i] + r * b->digit[i] + for_b * p->value.digit[i];
    a->digit[i - 1] = (int32_t)(next_a & DIGIT_MASK);
    b->digit[i - 1] = (int32_t)(next_b & DIGIT_MASK);
    next_a >>= DIGIT_BITS;
    next_b >>= DIGIT_BITS;
  }
  a->digit[top] = (int32_t)next_a;
  b->digit[top] = (int32_t)next_b;
}

/* Adds p if a is negative, and then negates it if `negate` is all ones. */
static NOINLINE void lift(integer *a, const modulus *p, int64_t negate) {
  int64_t negative = sign_of(a, p), carry = 0;
  for (int i = 0; i <= p->top; i++) {
    carry += ((a->digit[i] + (p->value.digit[i] & negative)) ^ negate) - negate;
    a->digit[i] = (int32_t)(i < p->top ? carry & DIGIT_MASK : carry);
    carry >>= DIGIT_BITS;
  }
}

NOINLINE void invert_modulo(number *x, const prime *p) {
  modulus m;
  m.inverse = p->inverse;
  m.top = p->bits <= 256 ? 8 : 12;
  integer f, g, d, e;
  for (int i = 0; i <= m.top; i++) {
    f.digit[i] = m.value.digit[i] = (int32_t)number_bits(&p->value, DIGIT_BITS * i, DIGIT_BITS);
    g.digit[i] = (int32_t)number_bits(x, DIGIT_BITS * i, DIGIT_BITS);
    d.digit[i] = 0;
    e.digit[i] = i == 0;
  }
  int64_t zeta = -1;
  for (int batches = p->bits <= 256 ? 20 : 30; batches > 0; batches--) {
    transition t;
    zeta = divide_steps(&t, zeta, f.digit[0], g.digit[0]);
    apply(&t, &f, &g, &m, 0);
    apply(&t, &d, &e, &m, -1);
  }
  ASSERT(g.digit[0] == 0);

  lift(&d, &m, sign_of(&f, &m));
  lift(&d, &m, 0);
  wipe_bytes(x, sizeof *x);
  for (int i = 0; i <= m.top; i++) {
    number_set_bits(x, DIGIT_BITS * i, (uint32_t)d.digit[i]);
  }
}
