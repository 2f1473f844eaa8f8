/*
 * Modulo X^m - gamma, a product is a Toeplitz matrix times a vector: c[k] is the sum of
 * a[i] * d[k - i], where d[j] is b[j], or gamma * b[m + j] for j < 0. Each lane holds another
 * remainder. Interleaving a[i] with a[i + 1], and d[j] with d[j - 1], lets one `vec_dot16` do two
 * terms in 32 bits, so each coefficient is reduced only once. The sums stay within m * q^2. Where
 * that passes SUM_LIMIT, as it does in no named set, they are also folded after every few terms.
 */
#include "product.h"

#define LONGEST_UNROLLED 8
#define TILE 8
/*
 * The longest product done by schoolbook. Up to here Karatsuba's additions cost more than they
 * save.
 */
#define KARATSUBA_ABOVE 32
/* The most that `reduce_montgomery32` takes, which is enough for eight terms of any modulus. */
#define SUM_LIMIT (5 << 28)
/* This many terms and a folded sum stay below 8 q^2 + 2^15 (q + 1), which fits 32 signed bits. */
#define TERMS_PER_FOLD 8

void product_setup(product_tables *tables, const ring *r) {
  const field *f = &r->field;
  uint32_t factor = field_montgomery_factor(f);
  twiddle_set(&tables->montgomery, f, factor);
  tables->folds = (uint64_t)r->m * f->q * f->q > SUM_LIMIT;
  tables->fold_factors = 1 | factor << 16;
  ASSERT(!tables->folds || r->m > LONGEST_UNROLLED);
  uint32_t per_column = (r->parts << r->layers) / RING_COLUMNS;
  for (uint32_t row = 0; r->m > 1 && row < per_column; row++) {
    for (uint32_t column = 0; column < RING_COLUMNS; column++) {
      twiddle *t = &tables->montgomery_gamma[row * RING_ROW_VECTORS + column / LANES16];
      twiddle_set_lane(t, column % LANES16, f,
                       field_mul(f, ring_gamma(r, column * per_column + row), factor));
    }
  }
}

size_t product_stack_bytes(const ring *r) {
  return r->m > LONGEST_UNROLLED ? 10 * r->m * VEC_BYTES : 0;
}

static NOINLINE void multiply_values(const ring *r, const product_tables *tables, int16_t *out,
                                     const int16_t *a, const int16_t *b) {
  const modulus mod = r->mod;
  const twiddle montgomery = tables->montgomery;
  for (size_t i = 0, n = r->n; i < n; i += LANES16) {
    vec scaled = mul_twiddle(vec_load(b + i), montgomery, mod);
    vec_store(out + i, mul_montgomery(vec_load(a + i), scaled, mod));
  }
}

/* 32-bit sums take two vectors, one for the low lanes and one for the high. */
INLINE vec zip(size_t high, vec a, vec b) {
  return high ? vec_zip_high16(a, b) : vec_zip_low16(a, b);
}

/* For range assertions. */
INLINE bool sums_within(vec sums, int64_t bound) {
  int32_t lanes[LANES32];
  vec_store(lanes, sums);
  for (size_t i = 0; i < LANES32; i++) {
    if (lanes[i] < -bound || lanes[i] > bound) {
      return false;
    }
  }
  return true;
}

INLINE vec reduce_sums(vec low, vec high, modulus mod) {
  ASSERT(sums_within(low, SUM_LIMIT) && sums_within(high, SUM_LIMIT));
  low = vec_sar32(reduce_montgomery32(low, mod), 16);
  high = vec_sar32(reduce_montgomery32(high, mod), 16);
  return reduce(vec_narrow32(low, high), mod);
}

/* One row of remainders, for a constant m. */
INLINE void multiply_short(int16_t *out, const int16_t *a, const int16_t *b, twiddle montgomery,
                           twiddle gamma, modulus mod, size_t m) {
  vec x[LONGEST_UNROLLED + 1], d[2 * LONGEST_UNROLLED]; /* d[j] is at index m + j */
  UNROLL
  for (size_t i = 0; i < m; i++) {
    vec coefficient = vec_load(b + i * RING_COLUMNS);
    x[i] = vec_load(a + i * RING_COLUMNS);
    d[i] = i ? mul_twiddle(coefficient, gamma, mod) : vec_zero();
    d[m + i] = mul_twiddle(coefficient, montgomery, mod);
  }
  x[m] = vec_zero();
  UNROLL
  for (size_t k = 0; k < m; k++) {
    vec sums[2] = {vec_zero(), vec_zero()};
    UNROLL
    for (size_t i = 0; i < m; i += 2) {
      UNROLL
      for (size_t high = 0; high < 2; high++) {
        vec terms = vec_dot16(zip(high, x[i], x[i + 1]), zip(high, d[m + k - i], d[m + k - i - 1]));
        sums[high] = vec_add32(sums[high], terms);
      }
    }
    vec_store(out + k * RING_COLUMNS, reduce_sums(sums[0], sums[1], mod));
  }
}

/* Adds dot(pairs[p], diagonals[k - 2p]) to sums[k], for k < size and 2p < terms. */
static NOINLINE void add_schoolbook(vec *sums, const vec *pairs, const vec *diagonals, size_t size,
                                    size_t terms) {
  for (size_t k = 0; k < size; k += TILE) {
    vec tile[TILE];
    UNROLL
    for (size_t i = 0; i < TILE; i++) {
      tile[i] = sums[k + i];
    }
    const vec *d = diagonals + k;
    for (size_t p = 0; p < terms / 2; p++, d -= 2) {
      UNROLL
      for (size_t i = 0; i < TILE; i++) {
        tile[i] = vec_add32(tile[i], vec_dot16(pairs[p], d[i]));
      }
    }
    UNROLL
    for (size_t i = 0; i < TILE; i++) {
      sums[k + i] = tile[i];
    }
  }
}

/*
 * The same by Karatsuba: the matrix has three distinct quarters, so three half-size products do.
 * Operands double in size, which still fits 16 bits. A sum may wrap on its way to the total.
 */
static NOINLINE void add_karatsuba(vec *sums, const vec *pairs, const vec *diagonals, size_t size) {
  ptrdiff_t half = (ptrdiff_t)(size / 2), quarter = (ptrdiff_t)(size / 4);
  vec *scratch = STACK_ARRAY(vec, size), *shared = scratch + half;

  for (ptrdiff_t p = 0; p < quarter; p++) {
    scratch[p] = vec_add16(pairs[p], pairs[quarter + p]);
    shared[2 * p] = shared[2 * p + 1] = vec_zero();
  }
  add_schoolbook(shared, scratch, diagonals, size / 2, size / 2);
  for (ptrdiff_t k = 0; k < half; k++) {
    sums[k] = vec_add32(sums[k], shared[k]);
    sums[half + k] = vec_add32(sums[half + k], shared[k]);
  }

  vec *difference = scratch + half;
  for (ptrdiff_t upper = 0; upper < 2; upper++) {
    const vec *corner = upper ? diagonals + half : diagonals - half;
    for (ptrdiff_t j = 2 - half; j < half; j++) {
      difference[j] = vec_sub16(corner[j], diagonals[j]);
    }
    add_schoolbook(sums + upper * half, upper ? pairs : pairs + quarter, difference, size / 2,
                   size / 2);
  }
}

/*
 * The same for sums that would outgrow 32 bits. A fold writes a sum as low + 2^16 * high with both
 * halves signed, and puts 2^16 mod q in the place of 2^16. The result is within 2^15 (q + 1).
 */
static NOINLINE void add_folding(vec *sums, const vec *pairs, const vec *diagonals, const ring *r,
                                 const product_tables *tables) {
  const vec factors = vec_splat32(tables->fold_factors), low_sign = vec_splat32(0x8000);
  const size_t m = r->m;
  for (size_t done = 0; done < m; done += TERMS_PER_FOLD) {
    add_schoolbook(sums, pairs + done / 2, diagonals - done, m, TERMS_PER_FOLD);
    for (size_t k = 0; k < m; k++) {
      ASSERT(sums_within(sums[k], (TERMS_PER_FOLD * r->field.q + 0x8000) * (r->field.q + 1)));
      sums[k] = vec_dot16(vec_xor(vec_add32(sums[k], low_sign), low_sign), factors);
    }
  }
}

/* One row of remainders, for m a multiple of TILE. */
static NOINLINE void multiply_long(const ring *r, int16_t *out, const int16_t *a, const int16_t *b,
                                   const product_tables *tables, const twiddle *gamma) {
  const twiddle *montgomery = &tables->montgomery;
  const modulus mod = r->mod;
  const size_t m = r->m;
  /* For the low lanes and then the high: m sums, m / 2 pairs and 2m diagonals. */
  const size_t per_half = 7 * m / 2;
  vec *sums = STACK_ARRAY(vec, 2 * per_half), *pairs = sums + m, *diagonals = pairs + m / 2;

  vec previous = vec_zero();
  for (size_t j = 0; j < 2 * m; j++) {
    vec d =
        mul_twiddle(vec_load(b + (j & (m - 1)) * RING_COLUMNS), *(j < m ? gamma : montgomery), mod);
    diagonals[j] = vec_zip_low16(d, previous);
    diagonals[per_half + j] = vec_zip_high16(d, previous);
    previous = d;
  }
  for (size_t i = 0; i < m; i += 2) {
    vec even = vec_load(a + i * RING_COLUMNS), odd = vec_load(a + (i + 1) * RING_COLUMNS);
    pairs[i / 2] = vec_zip_low16(even, odd);
    pairs[per_half + i / 2] = vec_zip_high16(even, odd);
    sums[i] = sums[i + 1] = sums[per_half + i] = sums[per_half + i + 1] = vec_zero();
  }
  for (size_t at = 0; at < 2 * per_half; at += per_half) {
    if (tables->folds) {
      add_folding(sums + at, pairs + at, diagonals + at + m, r, tables);
    } else if (m > KARATSUBA_ABOVE) {
      add_karatsuba(sums + at, pairs + at, diagonals + at + m, m);
    } else {
      add_schoolbook(sums + at, pairs + at, diagonals + at + m, m, m);
    }
  }
  for (size_t k = 0; k < m; k++) {
    vec_store(out + k * RING_COLUMNS, reduce_sums(sums[k], sums[per_half + k], mod));
  }
}

static NOINLINE void multiply_remainders(const ring *r, const product_tables *tables, int16_t *out,
                                         const int16_t *a, const int16_t *b) {
  const twiddle *gamma = tables->montgomery_gamma;
  for (size_t row = 0; row < r->n; row += r->m * RING_COLUMNS) {
    for (size_t i = row; i < row + RING_COLUMNS; i += LANES16, gamma++) {
      switch (r->m) {
      case 2:
        multiply_short(out + i, a + i, b + i, tables->montgomery, *gamma, r->mod, 2);
        break;
      case 3:
        multiply_short(out + i, a + i, b + i, tables->montgomery, *gamma, r->mod, 3);
        break;
      case 4:
        multiply_short(out + i, a + i, b + i, tables->montgomery, *gamma, r->mod, 4);
        break;
      case 5:
        multiply_short(out + i, a + i, b + i, tables->montgomery, *gamma, r->mod, 5);
        break;
      case 8:
        multiply_short(out + i, a + i, b + i, tables->montgomery, *gamma, r->mod, 8);
        break;
      default:
        multiply_long(r, out + i, a + i, b + i, tables, gamma);
      }
    }
  }
}

void ring_multiply(const ring *r, const product_tables *tables, int16_t *out, const int16_t *a_hat,
                   const int16_t *b_hat) {
  ASSERT(poly_within(r, a_hat, r->field.q));
  if (r->m == 1) {
    multiply_values(r, tables, out, a_hat, b_hat);
  } else {
    multiply_remainders(r, tables, out, a_hat, b_hat);
  }
  ASSERT(poly_within(r, out, r->field.q));
}
