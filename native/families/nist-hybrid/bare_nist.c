/* The nominal groups of draft-irtf-cfrg-concrete-hybrid-kems. */
#include "bare_nist.h"

#define UNCOMPRESSED 0x04 /* SEC 1, 2.3.3 */
#define STACK_BYTES 12288 /* Windows with AVX2 takes the most, under 11 kB */

typedef struct nist_domain {
  uint32_t width;      /* of a scalar or a coordinate */
  uint32_t seed_bytes; /* enough that all its pieces fail with a chance below 2^-128 */
  uint32_t table_bytes;
  number b, base[2], order;
} nist_domain;

/* SP 800-186, 3.2.1.3 and 3.2.1.4. */
static const nist_domain p256 = {
    .width = 32,
    .seed_bytes = 128,
    .table_bytes = NIST_TABLE_BYTES(256),
    .b = {{0x3bce3c3e27d2604b, 0x651d06b0cc53b0f6, 0xb3ebbd55769886bc, 0x5ac635d8aa3a93e7}},
    .base = {{{0xf4a13945d898c296, 0x77037d812deb33a0, 0xf8bce6e563a440f2, 0x6b17d1f2e12c4247}},
             {{0xcbb6406837bf51f5, 0x2bce33576b315ece, 0x8ee7eb4a7c0f9e16, 0x4fe342e2fe1a7f9b}}},
    .order = {{0xf3b9cac2fc632551, 0xbce6faada7179e84, 0xffffffffffffffff, 0xffffffff00000000}},
};
static const nist_domain p384 = {
    .width = 48,
    .seed_bytes = 48,
    .table_bytes = NIST_TABLE_BYTES(384),
    .b = {{0x2a85c8edd3ec2aef, 0xc656398d8a2ed19d, 0x0314088f5013875a, 0x181d9c6efe814112,
           0x988e056be3f82d19, 0xb3312fa7e23ee7e4}},
    .base = {{{0x3a545e3872760ab7, 0x5502f25dbf55296c, 0x59f741e082542a38, 0x6e1d3b628ba79b98,
               0x8eb1c71ef320ad74, 0xaa87ca22be8b0537}},
             {{0x7a431d7c90ea0e5f, 0x0a60b1ce1d7e819d, 0xe9da3113b5f0b8c0, 0xf8f41dbd289a147c,
               0x5d9e98bf9292dc29, 0x3617de4a96262c6f}}},
    .order = {{0xecec196accc52973, 0x581a0db248b0a77a, 0xc7634d81f4372ddf, 0xffffffffffffffff,
               0xffffffffffffffff, 0xffffffffffffffff}},
};

INLINE uint32_t point_bytes(const bare_nist_scheme *s) {
  return 1 + 2 * s->domain->width;
}

/* Turns a number from big-endian to little-endian, or back. */
static NOINLINE void reverse(const bare_nist_scheme *s, uint8_t *out, const uint8_t *in) {
  for (size_t i = 0, width = s->domain->width; i < width; i++) {
    out[i] = in[width - 1 - i];
  }
}

static NOINLINE void read_number(const bare_nist_scheme *s, number *out, const uint8_t *bytes) {
  wipe_bytes(out, sizeof *out);
  reverse(s, out->bytes, bytes);
}

static NOINLINE bool read_point(const bare_nist_scheme *s, nist_point *out, const uint8_t *bytes) {
  number xy[2];
  read_number(s, &xy[0], bytes + 1);
  read_number(s, &xy[1], bytes + 1 + s->domain->width);
  return bytes[0] == UNCOMPRESSED && nist_point_from_affine(&s->curve, out, xy);
}

/* All ones if 0 < scalar < order. */
static NOINLINE uint32_t is_scalar(const number *scalar, const number *order) {
  uint32_t borrow = 0, any = 0;
  for (size_t i = 0; i < sizeof *scalar; i++) {
    borrow = opaque(scalar->bytes[i] - order->bytes[i] - borrow) >> 31;
    any |= scalar->bytes[i];
  }
  return nonzero_mask(any) & opaque(0 - borrow);
}

/* RandomScalar: the first piece of the seed that is a scalar, or else 0. Returns a mask: found. */
static NOINLINE uint32_t find_scalar(const bare_nist_scheme *s, number *out, const uint8_t *seed) {
  uint32_t found = 0;
  wipe_bytes(out, sizeof *out);
  for (size_t start = 0; start < s->domain->seed_bytes; start += s->domain->width) {
    number piece;
    read_number(s, &piece, seed + start);
    uint32_t fits = is_scalar(&piece, &s->domain->order);
    copy_bytes_if(fits & ~found, out->bytes, piece.bytes, sizeof piece);
    found |= fits;
  }
  return found;
}

/* Exp(g, scalar) */
static NOINLINE void write_public_point(const bare_nist_scheme *s, uint8_t *out,
                                        const number *scalar) {
  nist_point point;
  number xy[2];
  nist_multiply_table(&s->curve, &point, s->base_table, scalar);
  nist_point_to_affine(&s->curve, xy, &point);
  out[0] = UNCOMPRESSED;
  reverse(s, out + 1, xy[0].bytes);
  reverse(s, out + 1 + s->domain->width, xy[1].bytes);
}

/* ElementToSharedSecret(Exp(peer, scalar)), by the peer's table if there is one. */
static NOINLINE bool agree(const bare_nist_scheme *s, uint8_t *shared_secret, const uint8_t *peer,
                           const number *scalar, const limb_rows *table) {
  nist_point point;
  number xy[2];
  if (table) {
    nist_multiply_table(&s->curve, &point, table, scalar);
  } else if (read_point(s, &point, peer)) {
    nist_multiply_point(&s->curve, &point, scalar);
  } else {
    return false;
  }
  nist_point_to_affine(&s->curve, xy, &point);
  reverse(s, shared_secret, xy[0].bytes);
  return true;
}

static void setup(void *scheme, kem_sizes *sizes, const uint16_t *parameters) {
  bare_nist_scheme *s = scheme;
  const nist_domain *domain = s->domain = parameters[0] == 256 ? &p256 : &p384;
  nist_point base;
  nist_field_setup(&s->curve.field, 8 * domain->width);
  nist_decode(&s->curve.field, &s->curve.b, &domain->b);
  nist_point_from_affine(&s->curve, &base, domain->base);
  nist_fill_table(&s->curve, s->base_table, &base);

  sizes->seed = sizes->coins = domain->seed_bytes;
  sizes->public_key = sizes->prepared_public = sizes->ciphertext = point_bytes(s);
  sizes->shared_secret = domain->width;
  sizes->prepared_secret = sizeof(number);
  sizes->stack = STACK_BYTES;
  sizes->table = domain->table_bytes;
}

static void export_public(const void *scheme, uint8_t *public_key, const void *prepared_secret) {
  write_public_point(scheme, public_key, prepared_secret);
}

/*
 * The seed comes from a hash, so nobody can find one that holds no scalar. It would give a public
 * key that is off the curve, which every peer refuses.
 */
static void generate(const void *scheme, uint8_t *public_key, void *prepared_secret,
                     const uint8_t *seed) {
  find_scalar(scheme, prepared_secret, seed);
  write_public_point(scheme, public_key, prepared_secret);
}

static kem_status prepare_public(const void *scheme, void *prepared_public,
                                 const uint8_t *public_key) {
  nist_point point;
  copy_bytes(prepared_public, public_key, point_bytes(scheme));
  return read_point(scheme, &point, public_key) ? KEM_OK : KEM_PUBLIC_KEY_OFF_CURVE;
}

static void precompute(const void *scheme, void *table, const uint8_t *public_key) {
  const bare_nist_scheme *s = scheme;
  nist_point point;
  if (read_point(s, &point, public_key)) {
    nist_fill_table(&s->curve, table, &point);
  }
}

static NOINLINE kem_status encapsulate_precomputed(const void *scheme, uint8_t *ciphertext,
                                                   uint8_t *shared_secret, const void *public_key,
                                                   const uint8_t *coins, const void *table) {
  number scalar;
  /* The caller learns of the failure, and such coins are not used. */
  if (!reveal(find_scalar(scheme, &scalar, coins))) {
    return KEM_NO_SCALAR;
  }
  if (!agree(scheme, shared_secret, public_key, &scalar, table)) {
    return KEM_PUBLIC_KEY_OFF_CURVE;
  }
  write_public_point(scheme, ciphertext, &scalar);
  return KEM_OK;
}

static kem_status encapsulate(const void *scheme, uint8_t *ciphertext, uint8_t *shared_secret,
                              const uint8_t *public_key, const uint8_t *coins) {
  return encapsulate_precomputed(scheme, ciphertext, shared_secret, public_key, coins, NULL);
}

static kem_status encapsulate_prepared(const void *scheme, uint8_t *ciphertext,
                                       uint8_t *shared_secret, const void *prepared_public,
                                       const uint8_t *coins) {
  return encapsulate_precomputed(scheme, ciphertext, shared_secret, prepared_public, coins, NULL);
}

static kem_status decapsulate(const void *scheme, uint8_t *shared_secret, const uint8_t *ciphertext,
                              const void *prepared_secret) {
  bool accepted = agree(scheme, shared_secret, ciphertext, prepared_secret, NULL);
  return accepted ? KEM_OK : KEM_CIPHERTEXT_OFF_CURVE;
}

const kem_construction bare_nist_construction = {
    .scheme_bytes = sizeof(bare_nist_scheme),
    .setup = setup,
    .generate = generate,
    .prepare_public = prepare_public,
    .export_public = export_public,
    .encapsulate = encapsulate,
    .encapsulate_prepared = encapsulate_prepared,
    .decapsulate = decapsulate,
    .precompute = precompute,
    .encapsulate_precomputed = encapsulate_precomputed,
};
