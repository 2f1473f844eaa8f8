#include "ring/ntt.h"
#include "ring/pack.h"
#include "ring/poly.h"
#include "ring/product.h"
#include "words.h"

static product_tables tables;

static int32_t magnitude(int32_t value) {
  return value < 0 ? -value : value;
}

static vec counting_from(int32_t first) {
  int16_t lanes[LANES16];
  for (int32_t i = 0; i < LANES16; i++) {
    lanes[i] = (int16_t)(first + i);
  }
  return vec_load(lanes);
}

/*
 * Every 16-bit value against the extreme factors and some random ones, with the planner's bounds.
 */
PROBE(modular_arithmetic) {
  const ring *r = ring_from_parameters(buffer);
  const int32_t q = (int32_t)r->field.q;
  uint64_t seed = 1;
  for (int32_t trial = 0; trial < 24; trial++) {
    const int32_t edges[] = {0, 1, q / 2, q / 2 + 1, q - 1};
    int32_t w = trial < 5 ? edges[trial] : (int32_t)(next_random(&seed) % (uint32_t)q);
    int32_t b = trial % 2 ? w + 1 : -w - 1;
    twiddle t;
    twiddle_set(&t, &r->field, (uint32_t)w);
    for (int32_t first = -32768; first < 32768; first += LANES16) {
      int16_t product[LANES16], montgomery[LANES16], weak[LANES16], full[LANES16];
      vec_store(product, mul_twiddle(counting_from(first), t, r->mod));
      vec_store(montgomery, mul_montgomery(counting_from(first), vec_splat16(b), r->mod));
      vec_store(weak, reduce(counting_from(first), r->mod));
      vec_store(full, reduce_fully(counting_from(first), r->mod));
      for (int32_t i = 0, a = first; i < LANES16; i++, a++) {
        CHECK((product[i] - a * w) % q == 0);
        CHECK(magnitude(product[i]) <= twiddle_bound(&r->field, magnitude(a)));
        CHECK((montgomery[i] * 65536 - a * b) % q == 0 && magnitude(montgomery[i]) <= q);
        if (trial == 0) {
          CHECK((weak[i] - a) % q == 0 && magnitude(weak[i]) < q);
          CHECK(magnitude(weak[i]) <= reduce_bound(&r->field, magnitude(a)));
          CHECK(full[i] == (a % q + q) % q);
        }
      }
    }
  }
  return 0;
}

/* Every 16-bit value and every field, at each width that the modulus allows. */
PROBE(compression) {
  const ring *r = ring_from_parameters(buffer);
  const int32_t q = (int32_t)r->field.q, n = (int32_t)r->n;
  int16_t *poly = NEW_POLY(r);
  for (int bits = 1; bits <= 12 && 1 << bits < q; bits++) {
    const int32_t mask = (1 << bits) - 1;
    for (int32_t first = -32768; first < 32768; first += n) {
      for (int32_t i = 0; i < n; i++) {
        poly[i] = (int16_t)(first + i);
      }
      poly_compress(r, poly, bits);
      for (int32_t i = 0; i < n; i++) {
        CHECK(poly[i] == ((((((first + i) % q + q) % q) << bits) + q / 2) / q & mask));
        poly[i] = (int16_t)((first + i) & mask);
      }
      poly_decompress(r, poly, bits);
      for (int32_t i = 0; i < n; i++) {
        CHECK(poly[i] == (((first + i) & mask) * q + (1 << (bits - 1))) >> bits);
      }
    }
  }
  return 0;
}

/* The data is pairs of polynomials; the first of each becomes their product. */
PROBE(multiply) {
  const ring *r = ring_from_parameters(buffer);
  product_setup(&tables, r);
  for (int16_t *a = DATA; a < DATA + 2 * r->n * PARAMETER(3); a += 2 * r->n) {
    ntt_forward(r, a);
    ntt_forward(r, a + r->n);
    poly_reduce(r, a, a);
    ring_multiply(r, &tables, a, a, a + r->n);
    ntt_inverse(r, a);
  }
  return 0;
}

/*
 * Extreme values straight into the product and the inverse, which no forward transform would give
 * them: the results must not depend on which representatives come in.
 */
PROBE(extreme_transformed_values) {
  const ring *r = ring_from_parameters(buffer);
  const int32_t q = (int32_t)r->field.q;
  int16_t *a = NEW_POLY(r), *b = NEW_POLY(r), *small_a = NEW_POLY(r), *small_b = NEW_POLY(r);
  uint64_t seed = 2;
  product_setup(&tables, r);
  for (uint32_t trial = 0; trial < 64; trial++) {
    for (size_t i = 0; i < r->n; i++) {
      /*
       * Signs follow one bit of the index, which drives each layer in turn to its limit, or chance.
       */
      bool negative = (trial < 12 ? i >> trial : next_random(&seed)) & 1;
      a[i] = (int16_t)(negative ? 1 - q : q - 1);
      b[i] = trial % 2 && negative ? -32768 : 32767;
      small_a[i] = negative ? 1 : -1;
    }
    poly_reduce(r, small_b, b);
    ring_multiply(r, &tables, b, a, b);
    ring_multiply(r, &tables, small_b, small_a, small_b);
    ntt_inverse(r, a);
    ntt_inverse(r, small_a);
    for (size_t i = 0; i < r->n; i++) {
      CHECK((b[i] - small_b[i]) % q == 0 && (a[i] - small_a[i]) % q == 0);
    }
  }
  return 0;
}

/* The polynomial in the data becomes its transform, in the order of the wire. */
PROBE(transform) {
  const ring *r = ring_from_parameters(buffer);
  int16_t *poly = NEW_POLY(r);
  ntt_forward(r, DATA);
  poly_reduce(r, poly, DATA);
  if (r->natural_order) {
    copy_bytes(DATA, poly, 2 * r->n);
  } else {
    columns_to_blocks(r, DATA, poly);
  }
  return 0;
}

PROBE(packing_widths) {
  enum { COUNT = 64 };
  uint64_t seed = 3;
  for (int bits = 1; bits <= 14; bits++) {
    packing p;
    packing_setup(&p, bits);
    for (int trial = 0; trial < 50; trial++) {
      int16_t values[COUNT], unpacked[COUNT];
      uint8_t bytes[2 * COUNT + PACK_SLACK + 1];
      size_t length = packed_bytes(&p, COUNT);
      for (size_t i = 0; i < COUNT; i++) {
        values[i] = (int16_t)((trial ? next_random(&seed) : ~0u) & ((1u << bits) - 1));
      }
      bytes[length] = 0;
      bytes[length + PACK_SLACK] = 0xa5;
      pack(&p, bytes, values, COUNT);
      CHECK(bytes[length] == 0 && bytes[length + PACK_SLACK] == 0xa5);
      for (int bit = 0; bit < COUNT * bits; bit++) {
        CHECK((bytes[bit / 8] >> bit % 8 & 1) == (values[bit / bits] >> bit % bits & 1));
      }
      bytes[length] = bytes[length + 1] = 0xff;
      unpack(&p, unpacked, bytes, COUNT);
      CHECK(!bytes_differ((uint8_t *)values, (uint8_t *)unpacked, sizeof values));
    }
  }
  return 0;
}
