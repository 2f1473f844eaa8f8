/* The steps are named as in RFC 7748, section 5. */
#include "x25519.h"
#include "bytes.h"
#include "field.h"
#include "ladder.h"
#include "simd/rounding.h"

#define SCALAR_BITS 255

/* decodeLittleEndian. `field_decode` masks a point's top bit, and so completes decodeUCoordinate. */
static NOINLINE void decode(number *out, const uint8_t *bytes) {
  copy_bytes(out, bytes, X25519_BYTES);
  out->words[4] = 0;
}

/* The check of section 6.1. */
static NOINLINE bool is_zero(const number *n) {
  static const uint8_t zero[X25519_BYTES] = {0};
  /* A clamped scalar gives zero exactly for points of small order, and the point is public. */
  return !reveal(bytes_differ(n->bytes, zero, X25519_BYTES));
}

void base_table_fill(base_table *table) {
  static const uint8_t base[X25519_BYTES] = {9};
  x25519_precompute(table, base);
}

NOINLINE void x25519_precompute(base_table *peer_table, const uint8_t *peer) {
  number u;
  decode(&u, peer);
  uint32_t rounding = round_to_nearest();
  base_table_fill_vartime(peer_table, &u);
  restore_rounding(rounding);
}

bool x25519_has_large_order(const uint8_t *point) {
  static const number cofactor = {{8}};
  fraction product;
  decode(&product.x, point);
  uint32_t rounding = round_to_nearest();
  ladder_multiply(&product, &cofactor, 1, 4);
  restore_rounding(rounding);
  return !is_zero(&product.z);
}

NOINLINE void x25519_run(x25519_job *jobs, size_t count) {
  fraction products[X25519_MAX_JOBS];
  number scalars[X25519_MAX_JOBS];
  uint8_t places[X25519_MAX_JOBS];
  uint32_t rounding = round_to_nearest();

  /* Jobs for the ladder gather at the front, and those with a table at the back. */
  size_t ladders = 0, back = count;
  for (size_t i = 0; i < count; i++) {
    bool has_table = jobs[i].table && jobs[i].table->filled;
    size_t place = has_table ? --back : ladders++;
    places[i] = (uint8_t)place;
    number *k = &scalars[place];
    decode(k, jobs[i].scalar);
    k->bytes[0] &= 0xf8; /* decodeScalar25519 */
    k->bytes[31] = (k->bytes[31] & 0x7f) | 0x40;
    if (has_table) {
      base_multiply(&products[place], jobs[i].table, k);
    } else {
      decode(&products[place].x, jobs[i].point);
    }
  }
  ladder_multiply(products, scalars, ladders, SCALAR_BITS);
  field_divide(products, count);
  restore_rounding(rounding);

  for (size_t i = 0; i < count; i++) {
    const number *u = &products[places[i]].x;
    copy_bytes(jobs[i].result, u, X25519_BYTES);
    jobs[i].is_zero = is_zero(u);
  }
}
