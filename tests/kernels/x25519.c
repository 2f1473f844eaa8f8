/* Most probes work through `argument` records in their buffer, in place. */
#include "x25519/x25519.h"
#include "probe/probe.h"
#include "x25519/products.h"

typedef struct {
  uint8_t scalar[32], point[32];
  uint8_t public_key[32], shared[32], ephemeral_public_key[32], ephemeral_shared[32];
} exchange;

static base_table table, peer_table;

static void encode(uint8_t out[32], const quad *a, int lane) {
  number x;
  quad_encode(&x, a, lane);
  copy_bytes(out, &x, 32);
}

PROBE(exchanges) {
  static const uint8_t zero[32];
  base_table_fill(&table);
  for (exchange *e = (exchange *)buffer; argument--; e++) {
    x25519_public_key(&table, e->public_key, e->scalar);
    bool accepted = x25519_shared_secret(e->shared, e->scalar, e->point);
    CHECK(accepted == (bytes_differ(e->shared, zero, 32) != 0));
    CHECK(accepted == x25519_has_large_order(e->point));
    CHECK(accepted == x25519_ephemeral(&table, e->ephemeral_public_key, e->ephemeral_shared,
                                       e->scalar, e->point));
  }
  return 0;
}

typedef struct {
  uint8_t scalar[32], point[32];
  uint8_t public_key[32], shared[32], tabulated[32];
} precomputed_exchange;

PROBE(precomputed_exchanges) {
  base_table_fill(&table);
  for (precomputed_exchange *e = (precomputed_exchange *)buffer; argument--; e++) {
    x25519_precompute(&peer_table, e->point);
    e->tabulated[0] = peer_table.filled;
    x25519_ephemeral_precomputed(&table, e->public_key, e->shared, e->scalar, e->point,
                                 &peer_table);
  }
  return 0;
}

PROBE(inverses) {
  for (uint32_t i = 0; i < argument; i++) {
    number x = {0};
    quad a;
    copy_bytes(&x, buffer + 32 * i, 32);
    quad_decode(&a, &x);
    quad_invert_lane(&a, &a, 0);
    encode(buffer + 32 * i, &a, 0);
  }
  return 0;
}

PROBE(limb_count) {
  return FIELD_LIMBS;
}

typedef struct {
  uint64_t a[FIELD_LIMBS], b[FIELD_LIMBS];
  uint8_t encoded_a[32], product[32], square_of_b[32];
} operands;

/* Takes four records at a time, one in each lane. */
PROBE(products) {
  static const lane_job squaring[4] = {LANE_SQUARE, LANE_SQUARE, LANE_SQUARE, LANE_SQUARE};
  for (operands *four = (operands *)buffer; argument >= 4; argument -= 4, four += 4) {
    quad a, b, product, square;
    quad_products squares;
    for (int i = 0; i < FIELD_LIMBS; i++) {
      a.limb[i] = (limbs){four[0].a[i], four[1].a[i], four[2].a[i], four[3].a[i]};
      b.limb[i] = (limbs){four[0].b[i], four[1].b[i], four[2].b[i], four[3].b[i]};
    }
    quad_multiply(&product, &a, &b);
    quad_multiply_lanes(&squares, &b, &b, squaring);
    for (int i = 0; i < FIELD_LIMBS; i++) {
      square.limb[i] = product_limb(&squares, i);
      for (int lane = 0; lane < 4; lane++) {
        uint64_t size_one = (uint64_t)1 << (limb_bits(i) + LOOSE_BITS);
        size_one += size_one / 100;
        CHECK(product.limb[i][lane] <= size_one && square.limb[i][lane] <= size_one);
      }
    }
    for (int lane = 0; lane < 4; lane++) {
      encode(four[lane].encoded_a, &a, lane);
      encode(four[lane].product, &product, lane);
      encode(four[lane].square_of_b, &square, lane);
    }
  }
  return 0;
}

/* RFC 7748, 5.2: `argument` times, (k, u) becomes (X25519(k, u), k). */
PROBE(iterate) {
  uint8_t *k = buffer, *u = buffer + 32, next[32];
  while (argument--) {
    CHECK(x25519_shared_secret(next, k, u));
    copy_bytes(u, k, 32);
    copy_bytes(k, next, 32);
  }
  return 0;
}

#define PAINT 0xa5

/* Returns the lowest address of a painted area that the caller's next frames will overlay. */
static NOINLINE uintptr_t paint_stack(void) {
  volatile uint8_t area[2 * X25519_STACK_BYTES];
  for (size_t i = 0; i < sizeof area; i++) {
    area[i] = PAINT;
  }
  return (uintptr_t)opaque64((int64_t)(uintptr_t)area);
}

/* The deepest function reaches into the stated bound, and not past it. */
PROBE(stack_bound) {
  static const uint8_t base[32] = {9};
  exchange *e = (exchange *)buffer;
  base_table_fill(&table);
  const volatile uint8_t *area = (const uint8_t *)paint_stack();
  x25519_precompute(&peer_table, base);
  x25519_ephemeral(&table, e->public_key, e->shared, e->scalar, base);
  size_t untouched = 0;
  while (untouched < 2 * X25519_STACK_BYTES && area[untouched] == PAINT) {
    untouched++;
  }
  size_t used = 2 * X25519_STACK_BYTES - untouched;
  CHECK(used > X25519_STACK_BYTES / 4);
  CHECK(used <= X25519_STACK_BYTES);
  return 0;
}
