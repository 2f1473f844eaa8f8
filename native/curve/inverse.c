/*
 * Bernstein and Yang's "safegcd". Division steps take (f, g) from (p, x) to (1 or -1, 0), while d
 * and e keep f = d * x and g = e * x modulo p. With delta starting at 1/2, Wuille's bound for
 * libsecp256k1 is (45907 * bits + 26313) / 19929 steps: 591 for 256 bits, and 885 for 384.
 */
#include "inverse.h"
#include "bytes.h"

#define DIGIT_BITS 30 /* also the steps in a batch */
#define DIGIT_MASK ((1 << DIGIT_BITS) - 1)
#define MAX_DIGITS 13

/*
 * One digit of each number. All digits but the top one, which carries the sign, are in [0, 2^30).
 * Side by side they need one pointer, which leaves the other registers to the sums.
 */
typedef struct {
  int32_t f, g, d, e, p;
} digits;

/* A batch takes (f, g) to (u * f + v * g, q * f + r * g) / 2^30. |u| + |v|, |q| + |r| <= 2^30. */
typedef struct {
  int64_t u, v, q, r;
} transition;

#define HALF_STEPS (DIGIT_BITS / 2)
#define FIELD_BITS 20

/* Splits the top two of a word's three signed fields. */
INLINE void unpack_row(int64_t *first, int64_t *second, int64_t word) {
  const int64_t half = 1 << (FIELD_BITS - 1);
  int64_t row = (word + half) >> FIELD_BITS;
  *second = (row + half) >> FIELD_BITS;
  *first = row - *second * (1 << FIELD_BITS);
}

/*
 * Runs half a batch on the lowest bits, which decide it. `zeta` is -(delta + 1/2). Those bits of f
 * share a word with u and v, and those of g with q and r, so that one operation serves all three.
 * The rows start at 2^15, so halving them is exact, and no field exceeds 2^15 in size.
 */
static NOINLINE int64_t divide_half(transition *out, int64_t zeta, int64_t f, int64_t g) {
  const int64_t unit = 1 << HALF_STEPS;
  f = (f & (unit - 1)) + (unit << FIELD_BITS);
  g = (g & (unit - 1)) + (unit << 2 * FIELD_BITS);
  UNROLL_LIGHT
  for (int step = 0; step < HALF_STEPS; step++) {
    int64_t positive = opaque64(zeta >> 63), odd = opaque64(-(g & 1)), swap = positive & odd;
    int64_t change = ((f ^ positive) - positive) & odd;
    f ^= (f ^ g) & swap;
    g = (g + change) >> 1;
    zeta = (zeta ^ swap) - 1;
  }
  unpack_row(&out->u, &out->v, f);
  unpack_row(&out->q, &out->r, g);
  return zeta;
}

INLINE int64_t divide_steps(transition *out, int64_t zeta, int64_t f, int64_t g) {
  transition a, b;
  zeta = divide_half(&a, zeta, f, g);
  zeta =
      divide_half(&b, zeta, (a.u * f + a.v * g) >> HALF_STEPS, (a.q * f + a.r * g) >> HALF_STEPS);
  *out = (transition){b.u * a.u + b.v * a.q, b.u * a.v + b.v * a.r, b.q * a.u + b.r * a.q,
                      b.q * a.v + b.r * a.r};
  return zeta;
}

INLINE int64_t sign_of(int32_t digit) {
  return opaque64((int64_t)digit >> 63);
}

static NOINLINE void advance_f_and_g(const transition *t, digits *at, const digits *top) {
  int64_t u = t->u, v = t->v, q = t->q, r = t->r;
  int64_t f = (u * at->f + v * at->g) >> DIGIT_BITS, g = (q * at->f + r * at->g) >> DIGIT_BITS;
  for (; at < top; at++) {
    f += u * at[1].f + v * at[1].g;
    g += q * at[1].f + r * at[1].g;
    at->f = (int32_t)(f & DIGIT_MASK);
    at->g = (int32_t)(g & DIGIT_MASK);
    f >>= DIGIT_BITS;
    g >>= DIGIT_BITS;
  }
  at->f = (int32_t)f;
  at->g = (int32_t)g;
}

/*
 * Adds the multiples of p that make each division exact. They are chosen as if p had first been
 * added to a negative input, which keeps d and e within (-2p, p).
 */
static NOINLINE void advance_d_and_e(const transition *t, digits *at, const digits *top,
                                     uint32_t p_inverse) {
  int64_t u = t->u, v = t->v, q = t->q, r = t->r;
  int64_t d_negative = sign_of(top->d), e_negative = sign_of(top->e);
  int64_t for_d = (u & d_negative) + (v & e_negative), for_e = (q & d_negative) + (r & e_negative);
  int64_t d = u * at->d + v * at->e, e = q * at->d + r * at->e;
  for_d -= ((uint32_t)d * p_inverse + for_d) & DIGIT_MASK;
  for_e -= ((uint32_t)e * p_inverse + for_e) & DIGIT_MASK;
  d = (d + for_d * at->p) >> DIGIT_BITS;
  e = (e + for_e * at->p) >> DIGIT_BITS;
  for (; at < top; at++) {
    d += u * at[1].d + v * at[1].e + for_d * at[1].p;
    e += q * at[1].d + r * at[1].e + for_e * at[1].p;
    at->d = (int32_t)(d & DIGIT_MASK);
    at->e = (int32_t)(e & DIGIT_MASK);
    d >>= DIGIT_BITS;
    e >>= DIGIT_BITS;
  }
  at->d = (int32_t)d;
  at->e = (int32_t)e;
}

/* Adds p to d if that is negative, and then negates it if `negate` is all ones. */
static NOINLINE void lift_d(digits *at, const digits *top, int64_t negate) {
  int64_t negative = sign_of(top->d), carry = 0;
  for (; at <= top; at++) {
    carry += ((at->d + (at->p & negative)) ^ negate) - negate;
    at->d = (int32_t)(at < top ? carry & DIGIT_MASK : carry);
    carry >>= DIGIT_BITS;
  }
}

NOINLINE void invert_modulo(number *x, const prime *p) {
  const size_t top = p->bits <= 256 ? 8 : 12;
  digits all[MAX_DIGITS];
  for (size_t i = 0; i <= top; i++) {
    all[i].f = all[i].p = (int32_t)number_bits(&p->value, DIGIT_BITS * i, DIGIT_BITS);
    all[i].g = (int32_t)number_bits(x, DIGIT_BITS * i, DIGIT_BITS);
    all[i].d = 0;
    all[i].e = i == 0;
  }
  int64_t zeta = -1;
  for (size_t batches = p->bits <= 256 ? 20 : 30; batches > 0; batches--) {
    transition t;
    zeta = divide_steps(&t, zeta, all->f, all->g);
    /* Each batch moves the digits down by one, so the higher ones can never reach the lowest. */
    advance_f_and_g(&t, all, all + smaller(top, batches));
    advance_d_and_e(&t, all, all + top, p->inverse);
  }
  ASSERT(all->g == 0);

  /* f is 1 or -1, which its second bit tells apart. */
  lift_d(all, all + top, sign_of((int32_t)((uint32_t)all->f << 30)));
  lift_d(all, all + top, 0);
  wipe_bytes(x, sizeof *x);
  for (size_t i = 0; i <= top; i++) {
    number_set_bits(x, DIGIT_BITS * i, (uint32_t)all[i].d);
  }
}
