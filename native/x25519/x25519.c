/* The steps are named as in RFC 7748, section 5. */
#include "x25519.h"
#include "bytes.h"
#include "ladder.h"

#define SCALAR_BITS 255

/* decodeLittleEndian. `quad_decode` masks a point's top bit, and so completes decodeUCoordinate. */
static NOINLINE void decode(number *out, const uint8_t *bytes) {
  wipe_bytes(out, sizeof *out);
  copy_bytes(out, bytes, X25519_BYTES);
}

/* decodeScalar25519 */
static NOINLINE void clamp(number *k, const uint8_t *scalar) {
  decode(k, scalar);
  k->bytes[0] &= 0xf8;
  k->bytes[31] = (k->bytes[31] & 0x7f) | 0x40;
}

/* encodeUCoordinate */
static NOINLINE void encode(uint8_t *out, const quad *a, int lane) {
  number u;
  quad_encode(&u, a, lane);
  copy_bytes(out, &u, X25519_BYTES);
}

/* x_2 * z_2^(p - 2), from lanes 0 and 1. Dividing by zero gives zero. */
static NOINLINE void encode_fraction(uint8_t *out, quad *fraction) {
  quad inverse;
  quad_invert_lane(&inverse, fraction, 1);
  quad_multiply(fraction, fraction, &inverse);
  encode(out, fraction, 0);
}

/* The check of section 6.1. */
static NOINLINE bool is_nonzero(const uint8_t *result) {
  static const uint8_t zero[X25519_BYTES];
  /* A clamped scalar gives zero exactly for points of small order, and the point is public. */
  return reveal(bytes_differ(result, zero, X25519_BYTES));
}

void base_table_fill(base_table *table) {
  static const number base = {{9}};
  base_table_fill_vartime(table, &base);
}

void x25519_precompute(base_table *peer_table, const uint8_t *peer) {
  number u;
  decode(&u, peer);
  base_table_fill_vartime(peer_table, &u);
}

bool x25519_has_large_order(const uint8_t *point) {
  static const number cofactor = {{8}};
  uint8_t z[X25519_BYTES];
  number u;
  quad fraction;
  decode(&u, point);
  ladder_multiply(&fraction, &cofactor, 4, &u);
  encode(z, &fraction, 1);
  return is_nonzero(z);
}

void x25519_public_key(const base_table *table, uint8_t *public_key, const uint8_t *scalar) {
  number k;
  quad fraction;
  clamp(&k, scalar);
  base_multiply(&fraction, table, &k);
  encode_fraction(public_key, &fraction);
}

bool x25519_shared_secret(uint8_t *shared, const uint8_t *scalar, const uint8_t *peer) {
  number k, u;
  quad fraction;
  clamp(&k, scalar);
  decode(&u, peer);
  ladder_multiply(&fraction, &k, SCALAR_BITS, &u);
  encode_fraction(shared, &fraction);
  return is_nonzero(shared);
}

NOINLINE bool x25519_ephemeral_precomputed(const base_table *table, uint8_t *public_key,
                                           uint8_t *shared, const uint8_t *scalar,
                                           const uint8_t *peer, const base_table *peer_table) {
  number k, u;
  quad own, common;
  clamp(&k, scalar);
  base_multiply(&own, table, &k);
  if (peer_table && peer_table->filled) {
    base_multiply(&common, peer_table, &k);
  } else {
    decode(&u, peer);
    ladder_multiply(&common, &k, SCALAR_BITS, &u);
  }

  /*
   * a / b and c / d are ad and cb over bd. A clamped scalar is no multiple of the base point's
   * order, so only d can be zero.
   */
  for (int i = 0; i < FIELD_LIMBS; i++) {
    limbs first = own.limb[i], second = common.limb[i];
    own.limb[i] = LIMBS_SHUFFLE(first, second, 0, 4, 1, 1);
    common.limb[i] = LIMBS_SHUFFLE(first, second, 5, 1, 5, 5);
  }
  quad_multiply(&own, &own, &common);
  quad_invert_lane(&common, &own, 2);
  quad_multiply(&own, &own, &common);
  encode(public_key, &own, 0);
  encode(shared, &own, 1);
  return is_nonzero(shared);
}

void x25519_run(x25519_job *jobs, size_t count) {
  for (x25519_job *job = jobs; job < jobs + count; job++) {
    if (job->table && job->table->filled) {
      x25519_public_key(job->table, job->result, job->scalar);
      job->is_zero = !is_nonzero(job->result);
    } else {
      job->is_zero = !x25519_shared_secret(job->result, job->scalar, job->point);
    }
  }
}
