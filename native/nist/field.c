#include "field.h"

/* One term of p + 1, which for both primes is a sum of four signed powers of two. */
typedef struct {
  int sign, exponent;
} term;

/* SP 800-186, 3.2.1.3 and 3.2.1.4. */
static const term p256_terms[4] = {{1, 256}, {-1, 224}, {1, 192}, {1, 96}};
static const term p384_terms[4] = {{1, 384}, {-1, 128}, {-1, 96}, {1, 32}};

static const struct {
  number p, r_squared;
} constants[2] = {
    {{{0xffffffffffffffff, 0x00000000ffffffff, 0x0000000000000000, 0xffffffff00000001}},
     {{0x0000000030000000, 0xbffffffff0000000, 0xffffffffefffffff, 0x4fffffffdfffffff}}},
    {{{0x00000000ffffffff, 0xffffffff00000000, 0xfffffffffffffffe, 0xffffffffffffffff,
       0xffffffffffffffff, 0xffffffffffffffff}},
     {{0x0000040000000000, 0x000003fffffff800, 0x0000000000000800, 0x000003fffffff800,
       0x0000040000000800, 0x0000000000000000}}},
};

/* Lent to each column and repaid by the next, so that the negative terms never make one wrap. */
#define LOAN ((uint64_t)1 << NIST_LIMB_BITS)

/*
 * Montgomery's product, column by column. p is -1 modulo 2^27, so the multiple of p that clears a
 * column is the column's own low limb m. Adding m * p drops that limb and adds four shifts of it.
 * No column reaches 2^61. Limb i is written only after the last use of limb i of a and b.
 */
INLINE void montgomery_product(wide *out, const limb_lane *a, const limb_lane *b, const int count,
                               const term terms[4]) {
  wide m[NIST_MAX_LIMBS], carry = (wide){0} + LOAN;
  UNROLL
  for (int k = 0; k < 2 * count - 1; k++) {
    wide column = (wide){0} + ((LOAN << NIST_LIMB_BITS) - LOAN);
    UNROLL
    for (int i = 0; i < count; i++) {
      if (i <= k && k - i < count) {
        column = wide_settled(column +
                              wide_product(factor_load(a + 4 * i), factor_load(b + 4 * (k - i))));
      }
    }
    UNROLL
    for (int t = 0; t < 4; t++) {
      int i = k - terms[t].exponent / NIST_LIMB_BITS;
      if (0 <= i && i < count) {
        wide shifted = m[i] << terms[t].exponent % NIST_LIMB_BITS;
        column = terms[t].sign > 0 ? column + shifted : column - shifted;
      }
    }
    column = wide_settled(column) + carry;
    *(k < count ? &m[k] : &out[k - count]) = column & NIST_LIMB_MASK;
    carry = column >> NIST_LIMB_BITS;
  }
  out[count - 1] = carry - LOAN;
}

static NOINLINE void p256_product(wide *out, const limb_lane *a, const limb_lane *b) {
  montgomery_product(out, a, b, NIST_LIMBS_FOR(256), p256_terms);
}

static NOINLINE void p384_product(wide *out, const limb_lane *a, const limb_lane *b) {
  montgomery_product(out, a, b, NIST_LIMBS_FOR(384), p384_terms);
}

INLINE void assert_factors(const nist_field *field, const nist_quad *a, const nist_quad *b,
                           int lanes) {
  const int top = field->limb_count - 1;
  const uint64_t top_of_p = number_bits(&field->p.value, NIST_LIMB_BITS * top, NIST_LIMB_BITS) + 1;
  for (int lane = 0; lane < lanes; lane++) {
    for (int i = 0; i < top; i++) {
      ASSERT(a->limb[i][lane] < (1 << 28) + 64 && b->limb[i][lane] < (1 << 28) + 64);
    }
    ASSERT((uint64_t)a->limb[top][lane] * b->limb[top][lane] < top_of_p * top_of_p << 13);
  }
}

INLINE void group_product(const nist_field *field, wide *out, const nist_quad *a,
                          const nist_quad *b, int first_lane) {
  const limb_lane *left = (const limb_lane *)a + first_lane,
                  *right = (const limb_lane *)b + first_lane;
  if (field->limb_count == NIST_LIMBS_FOR(256)) {
    p256_product(out, left, right);
  } else {
    p384_product(out, left, right);
  }
}

NOINLINE void nist_multiply(const nist_field *field, nist_quad *out, const nist_quad *a,
                            const nist_quad *b, int lanes) {
  assert_factors(field, a, b, lanes);
#if GROUP_LANES == 4
  group_product(field, out->limb, a, b, 0);
#else
  wide groups[4 / GROUP_LANES][NIST_MAX_LIMBS];
  for (int first = 0; first < 4; first += GROUP_LANES) {
    if (first < lanes) {
      group_product(field, groups[first / GROUP_LANES], a, b, first);
    } else if (GROUP_LANES == 1) {
      wipe_bytes(groups[first], sizeof groups[0]);
    }
  }
  /* With a step of 0, the one group that was needed stands in for the other. */
  const size_t step = lanes > GROUP_LANES ? NIST_MAX_LIMBS : 0;
  for (int i = 0, count = field->limb_count; i < count; i++) {
    out->limb[i] = limbs_join(&groups[0][i], step);
  }
#endif
}

static NOINLINE void split(const nist_field *field, nist_quad *out, const number *x) {
  for (int i = 0; i < field->limb_count; i++) {
    out->limb[i] = (limbs){0} + (limb_lane)number_bits(x, NIST_LIMB_BITS * i, NIST_LIMB_BITS);
  }
}

void nist_field_setup(nist_field *field, uint32_t bits) {
  const int count = bits == 256 ? NIST_LIMBS_FOR(256) : NIST_LIMBS_FOR(384);
  field->limb_count = count;
  field->p.bits = bits;
  field->p.inverse = ~0u;
  copy_bytes(&field->p.value, &constants[bits == 384].p, sizeof(number));
  split(field, &field->r_squared, &constants[bits == 384].r_squared);

  /* Each limb of 32p borrows 15 from the next. */
  split(field, &field->zero, &field->p.value);
  limbs carry = {0};
  for (int i = 0; i < count; i++) {
    limbs scaled = field->zero.limb[i] << 5;
    uint32_t borrowed = (i < count - 1 ? 15u << NIST_LIMB_BITS : 0), lent = i > 0 ? 15 : 0;
    field->zero.limb[i] = (scaled & NIST_LIMB_MASK) + carry + borrowed - lent;
    carry = scaled >> NIST_LIMB_BITS;
  }
}

NOINLINE void nist_decode(const nist_field *field, nist_quad *out, const number *x) {
  split(field, out, x);
  nist_multiply(field, out, out, &field->r_squared, 4);
}

NOINLINE void nist_encode(const nist_field *field, number *out, const nist_quad *a, int lane) {
  static const number one = {{1}};
  nist_quad plain;
  split(field, &plain, &one);
  nist_multiply(field, &plain, &plain, a, 4);
  wipe_bytes(out, sizeof *out);
  for (int i = 0; i < field->limb_count; i++) {
    number_set_bits(out, NIST_LIMB_BITS * i, (uint32_t)nist_lane(&plain, i, lane)[0]);
  }
  /* Montgomery's product with 1 is at most p. */
  uint32_t below_p = bytes_differ(out->bytes, field->p.value.bytes, sizeof *out);
  for (size_t i = 0; i < sizeof *out; i++) {
    out->bytes[i] &= (uint8_t)below_p;
  }
}
