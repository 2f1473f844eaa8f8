#include "multiply.h"
#include "simd/simd.h"

/* Both products keep 2 x 4 vectors in registers, so that eight multiplications take six loads. */

INLINE vec add_product(vec sum, vec a, vec b) {
  return vec_add16(sum, vec_mul16(a, b));
}

/* Adds the total of the lanes of parts[k] to out[k]. */
INLINE void add_totals(uint16_t out[NBAR], vec parts[NBAR]) {
  vec_transpose16(parts);
  vec total = parts[0];
  UNROLL
  for (size_t i = 1; i < NBAR; i++) {
    total = vec_add16(total, parts[i]);
  }
  uint16_t halves[LANES16];
  vec_store(halves, total);
  UNROLL
  for (size_t i = 0; i < LANES16; i++) {
    out[i % NBAR] += halves[i];
  }
}

static NOINLINE void dot_two_by_four(vec *out, const uint16_t *strip, size_t stride,
                                     const uint16_t *other, size_t n) {
  vec sums[2][4];
  UNROLL
  for (size_t i = 0; i < 8; i++) {
    sums[i / 4][i % 4] = vec_zero();
  }
  for (size_t j = 0; j < n; j += LANES16) {
    vec upper = vec_load(strip + j), lower = vec_load(strip + stride + j);
    UNROLL
    for (size_t k = 0; k < 4; k++) {
      vec factor = vec_load_once(other + k * n + j);
      sums[0][k] = add_product(sums[0][k], upper, factor);
      sums[1][k] = add_product(sums[1][k], lower, factor);
    }
  }
  UNROLL
  for (size_t i = 0; i < 8; i++) {
    out[i / 4 * NBAR + i % 4] = sums[i / 4][i % 4];
  }
}

NOINLINE void frodo_add_dot_products(uint16_t square[SQUARE_ENTRIES], const uint16_t *strip,
                                     size_t stride, const uint16_t *other, size_t n) {
  vec parts[SQUARE_ENTRIES];
  for (size_t k = 0; k < NBAR; k += 4) {
    for (size_t i = 0; i < NBAR; i += 2) {
      dot_two_by_four(parts + i * NBAR + k, strip + i * stride, stride, other + k * n, n);
    }
  }
  for (size_t i = 0; i < NBAR; i++) {
    add_totals(square + i * NBAR, parts + i * NBAR);
  }
}

static NOINLINE void combine_two_by_four(uint16_t *sums, const uint16_t *weights,
                                         const uint16_t *strip, size_t stride, size_t n) {
  vec factors[2][4];
  UNROLL
  for (size_t i = 0; i < 8; i++) {
    factors[i / 4][i % 4] = vec_splat16(weights[i / 4 * n + i % 4]);
  }
  for (size_t j = 0; j < n; j += LANES16) {
    vec upper = vec_load(sums + j), lower = vec_load(sums + n + j);
    UNROLL
    for (size_t i = 0; i < 4; i++) {
      vec entries = vec_load_once(strip + i * stride + j);
      upper = add_product(upper, entries, factors[0][i]);
      lower = add_product(lower, entries, factors[1][i]);
    }
    vec_store(sums + j, upper);
    vec_store(sums + n + j, lower);
  }
}

NOINLINE void frodo_add_combinations(uint16_t *sums, const uint16_t *weights, const uint16_t *strip,
                                     size_t stride, size_t n) {
  for (size_t k = 0; k < NBAR; k += 2) {
    for (size_t i = 0; i < NBAR; i += 4) {
      combine_two_by_four(sums + k * n, weights + k * n + i, strip + i * stride, stride, n);
    }
  }
}

NOINLINE void frodo_transpose(uint16_t *tall, const uint16_t *wide, size_t n) {
  for (size_t j = 0; j < n; j += LANES16) {
    vec v[NBAR];
    UNROLL
    for (size_t k = 0; k < NBAR; k++) {
      v[k] = vec_load(wide + k * n + j);
    }
    vec_transpose16(v);
    UNROLL
    for (size_t i = 0; i < NBAR; i++) {
      vec_store_halves(tall + (j + i) * NBAR, SQUARE_ENTRIES * sizeof *tall, v[i]);
    }
  }
}

NOINLINE void frodo_rows_to_columns(uint16_t *columns, size_t n, const uint16_t *rows) {
  for (size_t j = 0; j < TRANSPOSED_ROWS; j += LANES16) {
    vec v[NBAR];
    UNROLL
    for (size_t i = 0; i < NBAR; i++) {
      v[i] = vec_load_halves(rows + (j + i) * NBAR, SQUARE_ENTRIES * sizeof *rows);
    }
    vec_transpose16(v);
    UNROLL
    for (size_t k = 0; k < NBAR; k++) {
      vec_store(columns + k * n + j, v[k]);
    }
  }
}
