#include "x25519.h"
#include "bytes.h"
#include "inverse.h"
#include "ladder.h"

#define SCALAR_BITS 255

static NOINLINE void clamp(uint8_t clamped[X25519_BYTES], const uint8_t *scalar) {
  copy_bytes(clamped, scalar, X25519_BYTES);
  clamped[0] &= 0xf8;
  clamped[31] = (clamped[31] & 0x7f) | 0x40;
}

/* Divides lane 0 by lane 1. Dividing by zero gives zero, as RFC 7748 has it. */
static NOINLINE void encode_fraction(uint8_t *out, quad *fraction) {
  quad inverse;
  quad_encode(out, fraction, 1);
  invert_modulo_p(out);
  quad_decode(&inverse, out);
  quad_multiply(fraction, fraction, &inverse);
  quad_encode(out, fraction, 0);
}

static NOINLINE bool is_nonzero(const uint8_t *result) {
  static const uint8_t zero[X25519_BYTES];
  /* A clamped scalar gives zero exactly for points of small order, and the point is public. */
  return reveal(bytes_differ(result, zero, X25519_BYTES));
}

bool x25519_has_large_order(const uint8_t *point) {
  static const uint8_t cofactor = 8;
  uint8_t z[X25519_BYTES];
  quad fraction;
  ladder_multiply(&fraction, &cofactor, 4, point);
  quad_encode(z, &fraction, 1);
  return is_nonzero(z);
}

void x25519_public_key(const base_table *table, uint8_t *public_key, const uint8_t *scalar) {
  uint8_t clamped[X25519_BYTES];
  quad fraction;
  clamp(clamped, scalar);
  base_multiply(&fraction, table, clamped);
  encode_fraction(public_key, &fraction);
}

bool x25519_shared_secret(uint8_t *shared, const uint8_t *scalar, const uint8_t *peer) {
  uint8_t clamped[X25519_BYTES];
  quad fraction;
  clamp(clamped, scalar);
  ladder_multiply(&fraction, clamped, SCALAR_BITS, peer);
  encode_fraction(shared, &fraction);
  return is_nonzero(shared);
}

bool x25519_ephemeral(const base_table *table, uint8_t *public_key, uint8_t *shared,
                      const uint8_t *scalar, const uint8_t *peer) {
  uint8_t clamped[X25519_BYTES];
  quad own, common;
  clamp(clamped, scalar);
  base_multiply(&own, table, clamped);
  ladder_multiply(&common, clamped, SCALAR_BITS, peer);

  /* A clamped scalar is no multiple of the base point's order, so only `common` can have z = 0. */
  for (int i = 0; i < FIELD_LIMBS; i++) {
    limbs a = own.limb[i], b = common.limb[i];
    own.limb[i] = LIMBS_SHUFFLE(a, b, 0, 4, 0, 4);
    common.limb[i] = LIMBS_SHUFFLE(a, b, 1, 5, 1, 5);
  }
  quad_invert(&common, &common);
  quad_multiply(&own, &own, &common);
  quad_encode(public_key, &own, 0);
  quad_encode(shared, &own, 1);
  return is_nonzero(shared);
}
