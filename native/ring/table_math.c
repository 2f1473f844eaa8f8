#include "table_math.h"

#define RECIPROCAL_BITS 44

void field_setup(field *f, uint32_t q) {
  uint64_t quotient = 0;
  uint32_t remainder = 1;
  for (int bit = 0; bit < RECIPROCAL_BITS; bit++) {
    bool fits = 2 * remainder >= q;
    quotient = 2 * quotient + fits;
    remainder = 2 * remainder - (fits ? q : 0);
  }
  f->q = q;
  f->reciprocal = quotient + 1;
}

/* The reciprocal's error adds less than x / 2^44 < 1 / q, too little to change the floor. */
uint32_t field_quotient(const field *f, uint32_t x) {
  return (uint32_t)(x * f->reciprocal >> RECIPROCAL_BITS);
}

uint32_t field_mul(const field *f, uint32_t a, uint32_t b) {
  return a * b - f->q * field_quotient(f, a * b);
}

NOINLINE uint32_t field_power(const field *f, uint32_t base, uint32_t exponent) {
  uint32_t result = 1;
  for (; exponent; exponent >>= 1, base = field_mul(f, base, base)) {
    if (exponent & 1) {
      result = field_mul(f, result, base);
    }
  }
  return result;
}

uint32_t field_invert(const field *f, uint32_t a) {
  return field_power(f, a, f->q - 2);
}

/* round(w * 2^15 / q) */
static int32_t scaled(const field *f, uint32_t w) {
  return (int32_t)field_quotient(f, (w << 15) + f->q / 2);
}

void modulus_setup(modulus *mod, const field *f) {
  uint32_t inverse = f->q; /* right modulo 8; each Newton step doubles the bits */
  for (int step = 0; step < 3; step++) {
    inverse *= 2 - f->q * inverse;
  }
  mod->q = vec_splat16((int)f->q);
  mod->reciprocal = vec_splat16(scaled(f, 1));
  mod->inverse = vec_splat16(inverse & 0xffff);
}

NOINLINE void twiddle_set_lane(twiddle *t, size_t lane, const field *f, uint32_t w) {
  bool negative = w > f->q / 2;
  ((int16_t *)&t->value)[lane] = (int16_t)(w - (negative ? f->q : 0));
  ((int16_t *)&t->scaled)[lane] = (int16_t)(scaled(f, w) - (negative ? 1 << 15 : 0));
}

NOINLINE void twiddle_set(twiddle *t, const field *f, uint32_t w) {
  for (size_t lane = 0; lane < LANES16; lane++) {
    twiddle_set_lane(t, lane, f, w);
  }
}

int32_t twiddle_bound(const field *f, int32_t bound) {
  return (int32_t)(f->q * (uint32_t)(bound + (1 << 15)) >> 16);
}

/*
 * The formula for twiddles is too loose here: with q = 12289 no schedule would fit 16 bits.
 * `reduce` is a sawtooth, so its extremes lie on either side of each step, or at the ends of the
 * range.
 */
int32_t reduce_bound(const field *f, int32_t bound) {
  int32_t q = (int32_t)f->q, most = 0;
  field steps;
  field_setup(&steps, (uint32_t)scaled(f, 1));
  for (int32_t k = 0, start = 0; start <= bound; k++) {
    /* Inputs that lose k * q lie from `start` to `next`, whichever way a tie rounds. */
    int32_t next = (int32_t)field_quotient(&steps, (uint32_t)(2 * k + 1) << 14);
    int32_t below = k * q - start, above = (next < bound ? next : bound) - k * q;
    most = below > most ? below : most;
    most = above > most ? above : most;
    start = next;
  }
  return most;
}

uint32_t reverse_bits(uint32_t value, uint32_t count) {
  uint32_t reversed = 0;
  for (uint32_t bit = 0; bit < count; bit++) {
    reversed = 2 * reversed + (value >> bit & 1);
  }
  return reversed;
}
