/*
 * Bernstein and Yang's "safegcd". Division steps take (f, g) from (p, x) to (1 or -1, 0), while d
 * and e keep f = d * x and g = e * x modulo p. With delta starting at 1/2, 590 steps are enough for
 * any 256-bit input; this is the bound that Wuille computed for libsecp256k1.
 */
#include "inverse.h"
#include "bit_fields.h"
#include "simd/limbs.h"

#define BATCHES 20
#define DIGIT_BITS 30 /* also the steps in a batch */
#define DIGIT_MASK ((1 << DIGIT_BITS) - 1)
#define DIGITS 9
#define TOP_BITS (255 - (DIGITS - 1) * DIGIT_BITS)
#define INVERSE_OF_19 0x286bca1b /* modulo 2^30 */

/* All digits but the last, which carries the sign, are in [0, 2^30). */
typedef struct {
  int32_t digit[DIGITS];
} integer;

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

/*
 * Applies a transition modulo p, adding the multiple of p that makes each division exact. For f and
 * g that multiple is 0. For d and e it is below 2^30, so they grow by less than p.
 */
static NOINLINE void apply(const transition *t, integer *a, integer *b) {
  int64_t u = t->u, v = t->v, q = t->q, r = t->r;
  int64_t next_a = u * a->digit[0] + v * b->digit[0], next_b = q * a->digit[0] + r * b->digit[0];
  int64_t multiple_a = (uint32_t)next_a * INVERSE_OF_19 & DIGIT_MASK;
  int64_t multiple_b = (uint32_t)next_b * INVERSE_OF_19 & DIGIT_MASK;
  next_a -= 19 * multiple_a;
  next_b -= 19 * multiple_b;
  UNROLL
  for (int i = 1; i < DIGITS; i++) {
    next_a = (next_a >> DIGIT_BITS) + u * a->digit[i] + v * b->digit[i];
    next_b = (next_b >> DIGIT_BITS) + q * a->digit[i] + r * b->digit[i];
    if (i == DIGITS - 1) {
      next_a += multiple_a << TOP_BITS;
      next_b += multiple_b << TOP_BITS;
    }
    a->digit[i - 1] = (int32_t)(next_a & DIGIT_MASK);
    b->digit[i - 1] = (int32_t)(next_b & DIGIT_MASK);
  }
  a->digit[DIGITS - 1] = (int32_t)(next_a >> DIGIT_BITS);
  b->digit[DIGITS - 1] = (int32_t)(next_b >> DIGIT_BITS);
}

/* Adds a small number and keeps the low 255 bits. Returns what the rest is worth modulo p. */
static NOINLINE int32_t carry_and_fold(integer *a, int32_t carry) {
  for (int i = 0; i < DIGITS; i++) {
    int bits = i == DIGITS - 1 ? TOP_BITS : DIGIT_BITS;
    carry += a->digit[i];
    a->digit[i] = carry & ((1 << bits) - 1);
    carry >>= bits;
  }
  return 19 * carry;
}

NOINLINE void invert_modulo_p(uint8_t bytes[32]) {
  integer f, g, d, e;
  for (int i = 0; i < DIGITS; i++) {
    g.digit[i] = (int32_t)read_bits(bytes, DIGIT_BITS * i, DIGIT_BITS);
    f.digit[i] = i == 0 ? DIGIT_MASK - 18 : i == DIGITS - 1 ? (1 << TOP_BITS) - 1 : DIGIT_MASK;
    d.digit[i] = 0;
    e.digit[i] = i == 0;
  }
  int64_t zeta = -1;
  for (int batch = 0; batch < BATCHES; batch++) {
    transition t;
    zeta = divide_steps(&t, zeta, f.digit[0], g.digit[0]);
    apply(&t, &f, &g);
    apply(&t, &d, &e);
  }
  ASSERT(g.digit[0] == 0);

  int32_t negative = (int32_t)opaque((uint32_t)(f.digit[DIGITS - 1] >> 31));
  for (int i = 0; i < DIGITS; i++) {
    d.digit[i] = (d.digit[i] ^ negative) - negative;
  }
  /* |d| < 21p. A second fold that is not 0 leaves a number too far from either end for a third. */
  carry_and_fold(&d, carry_and_fold(&d, carry_and_fold(&d, 0)));
  write_bits(bytes, (const uint32_t *)d.digit, DIGITS, 2 * DIGIT_BITS);
}
