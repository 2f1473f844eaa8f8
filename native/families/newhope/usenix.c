/*
 * The key exchange of Alkim, Ducas, Pöppelmann and Schwabe (USENIX Security 2016, protocol 3) as a
 * KEM: the server is `generate` and `decapsulate`, and the client is `encapsulate`. Comments quote
 * the protocol's lines. Where the paper and its authors' programs differ, this follows the
 * programs.
 */
#include "api/construction.h"
#include "bytes.h"
#include "hash/chacha20.h"
#include "parse_tor.h"
#include "reconcile.h"
#include "ring/ntt.h"
#include "ring/poly.h"
#include "ring/product.h"
#include "sample/binomial.h"

#define SEED_BYTES 32
#define DITHER_NONCE ((uint64_t)3 << 56)

typedef struct {
  uint16_t n, k, tor;
} usenix_parameters;

/* A prepared secret key is s_hat. A prepared public key is b_hat, then a_hat. */
typedef struct {
  ring ring;
  product_tables product;
  uniform uniform;
  binomial noise;
  packing coefficients, hints;
  size_t poly_bytes;
  bool tor;
} usenix;

/* The public polynomial of a server that keeps it for a while (section 3), and its seed. */
typedef struct {
  uint8_t rho[SEED_BYTES];
  int16_t a_hat[];
} public_part;

static void setup(void *scheme, kem_sizes *sizes, const uint16_t *row) {
  const usenix_parameters *parameters = (const void *)row;
  usenix *s = scheme;
  uint32_t n = parameters->n, poly_bytes = 14 * n / 8;
  ring_setup_natural(&s->ring, n, RECONCILE_Q, n == 1024 ? 7 : 49);
  product_setup(&s->product, &s->ring);
  uniform_setup(&s->uniform, &s->ring, 16);
  binomial_setup(&s->noise, parameters->k);
  packing_setup(&s->coefficients, 14);
  packing_setup(&s->hints, 2);
  s->poly_bytes = poly_bytes;
  s->tor = parameters->tor;
  *sizes = (kem_sizes){
      .seed = 2 * SEED_BYTES,
      .coins = SEED_BYTES,
      .public_key = poly_bytes + SEED_BYTES,
      .secret_key = poly_bytes,
      .ciphertext = poly_bytes + n / 4,
      .shared_secret = RECONCILE_KEY_BYTES,
      .prepared_public = 2 * n * sizeof(int16_t),
      .prepared_secret = n * sizeof(int16_t),
      .stack = 3584 + 16 * n,
      .table = sizeof(public_part) + (n + POLY_SLACK) * sizeof(int16_t),
  };
}

/* a_hat = Parse(SHAKE-128(seed)) */
static void expand(const usenix *s, int16_t *a_hat, const uint8_t *rho) {
  if (s->tor) {
    parse_tor(&s->uniform, a_hat, rho);
  } else {
    sample_uniform_vartime(&s->uniform, a_hat, s->ring.n, rho, SEED_BYTES);
  }
}

/* poly <- psi_k^n */
static NOINLINE void noise(const usenix *s, int16_t *poly, const uint8_t *key, uint64_t nonce) {
  size_t length = binomial_bytes(&s->noise, s->ring.n);
  uint8_t *random = STACK_ARRAY(uint8_t, length + BINOMIAL_SLACK);
  chacha20_stream(random, length, key, nonce);
  sample_binomial(&s->noise, poly, random, s->ring.n);
}

/*
 * Each side's message starts with a_hat * NTT(secret) + NTT(error), packed: the server's b_hat, or
 * the client's u_hat. Leaves the secret transformed.
 */
static NOINLINE void write_sample(const usenix *s, uint8_t *message, int16_t *secret_hat,
                                  const int16_t *a_hat, const uint8_t *key) {
  const ring *r = &s->ring;
  int16_t *error_hat = NEW_POLY(r), *product_hat = NEW_POLY(r);
  noise(s, secret_hat, key, 0);
  ntt_forward_noise(r, secret_hat);
  noise(s, error_hat, key, 1);
  ntt_forward_noise(r, error_hat);
  ring_multiply(r, &s->product, product_hat, a_hat, secret_hat);
  poly_add_reduce(r, product_hat, product_hat, error_hat);
  pack(&s->coefficients, message, product_hat, r->n);
}

/* nu = Rec(v, r); mu = SHA3-256(nu) */
static void derive_secret(const usenix *s, uint8_t *shared_secret, const int16_t *v,
                          const int16_t *hint) {
  uint8_t key[RECONCILE_KEY_BYTES];
  reconcile_key(&s->ring, key, v, hint);
  keccak_hash(SHA3_256, shared_secret, RECONCILE_KEY_BYTES, key, sizeof key);
}

/* s, e <- psi_k^n; b_hat = a_hat * NTT(s) + NTT(e); the message is encodeA(seed, b_hat). */
static NOINLINE void generate_around(const usenix *s, uint8_t *public_key, int16_t *s_hat,
                                     const uint8_t *seed, const uint8_t *rho,
                                     const int16_t *a_hat) {
  write_sample(s, public_key, s_hat, a_hat, seed + SEED_BYTES);
  copy_bytes(public_key + s->poly_bytes, rho, SEED_BYTES);
  poly_reduce(&s->ring, s_hat, s_hat);
}

static void generate(const void *scheme, uint8_t *public_key, void *s_hat, const uint8_t *seed) {
  const usenix *s = scheme;
  int16_t *a_hat = NEW_POLY(&s->ring);
  uint8_t rho[SEED_BYTES];
  keccak_hash(SHA3_256, rho, SEED_BYTES, seed, SEED_BYTES);
  declassify(rho, SEED_BYTES); /* sent in the public key */
  expand(s, a_hat, rho);
  generate_around(s, public_key, s_hat, seed, rho, a_hat);
}

static void precompute(const void *scheme, void *table, const uint8_t *public_key) {
  const usenix *s = scheme;
  public_part *kept = table;
  copy_bytes(kept->rho, public_key + s->poly_bytes, SEED_BYTES);
  expand(s, kept->a_hat, kept->rho);
}

static void generate_precomputed(const void *scheme, uint8_t *public_key, void *s_hat,
                                 const uint8_t *seed, const void *table) {
  const public_part *kept = table;
  generate_around(scheme, public_key, s_hat, seed, kept->rho, kept->a_hat);
}

/* A 14-bit field of q or more counts modulo q, as in the authors' programs. */
static kem_status read_reduced(const void *scheme, void *poly_hat, const uint8_t *packed) {
  const usenix *s = scheme;
  unpack(&s->coefficients, poly_hat, packed, s->ring.n);
  poly_reduce(&s->ring, poly_hat, poly_hat);
  return KEM_OK;
}

/* (b_hat, seed) = decodeA(m_a) */
static kem_status prepare_public(const void *scheme, void *prepared, const uint8_t *public_key) {
  const usenix *s = scheme;
  expand(s, (int16_t *)prepared + s->ring.n, public_key + s->poly_bytes);
  return read_reduced(s, prepared, public_key);
}

static void export_secret(const void *scheme, uint8_t *secret_key, const void *s_hat) {
  const usenix *s = scheme;
  pack(&s->coefficients, secret_key, s_hat, s->ring.n);
}

/* Adds e'' to v; r <- HelpRec(v). */
static NOINLINE void write_hint(const usenix *s, uint8_t *packed_hint, uint8_t *shared_secret,
                                int16_t *v, const uint8_t *coins) {
  const ring *r = &s->ring;
  int16_t *error = NEW_POLY(r), *hint = error;
  uint8_t dither[CHACHA20_BATCH_BYTES];
  noise(s, error, coins, 2);
  poly_add_reduce(r, v, v, error);
  chacha20_stream(dither, RECONCILE_KEY_BYTES, coins, DITHER_NONCE);
  reconcile_hint(r, hint, v, dither);
  pack(&s->hints, packed_hint, hint, r->n);
  derive_secret(s, shared_secret, v, hint);
}

/* t_hat = NTT(s'); v = NTT^-1(b_hat * t_hat) + e''; the message is encodeB(u_hat, r). */
static kem_status encapsulate_prepared(const void *scheme, uint8_t *ciphertext,
                                       uint8_t *shared_secret, const void *prepared,
                                       const uint8_t *coins) {
  const usenix *s = scheme;
  const ring *r = &s->ring;
  const int16_t *b_hat = prepared, *a_hat = b_hat + r->n;
  int16_t *t_hat = NEW_POLY(r), *v = t_hat;
  write_sample(s, ciphertext, t_hat, a_hat, coins);
  ring_multiply(r, &s->product, v, b_hat, t_hat);
  ntt_inverse(r, v);
  write_hint(s, ciphertext + s->poly_bytes, shared_secret, v, coins);
  return KEM_OK;
}

static kem_status encapsulate(const void *scheme, uint8_t *ciphertext, uint8_t *shared_secret,
                              const uint8_t *public_key, const uint8_t *coins) {
  const usenix *s = scheme;
  int16_t *prepared = STACK_ARRAY(int16_t, 2 * s->ring.n + POLY_SLACK);
  prepare_public(s, prepared, public_key);
  return encapsulate_prepared(s, ciphertext, shared_secret, prepared, coins);
}

/* (u_hat, r) = decodeB(m_b); v' = NTT^-1(u_hat * s_hat) */
static kem_status decapsulate(const void *scheme, uint8_t *shared_secret, const uint8_t *ciphertext,
                              const void *s_hat) {
  const usenix *s = scheme;
  const ring *r = &s->ring;
  int16_t *v = NEW_POLY(r), *hint = NEW_POLY(r);
  unpack(&s->coefficients, v, ciphertext, r->n);
  unpack(&s->hints, hint, ciphertext + s->poly_bytes, r->n);
  ring_multiply(r, &s->product, v, s_hat, v);
  ntt_inverse(r, v);
  poly_reduce(r, v, v);
  derive_secret(s, shared_secret, v, hint);
  return KEM_OK;
}

const kem_construction newhope_usenix_construction = {
    .scheme_bytes = sizeof(usenix),
    .setup = setup,
    .generate = generate,
    .prepare_public = prepare_public,
    .prepare_secret = read_reduced,
    .export_secret = export_secret,
    .encapsulate = encapsulate,
    .encapsulate_prepared = encapsulate_prepared,
    .decapsulate = decapsulate,
    .precompute = precompute,
    .generate_precomputed = generate_precomputed,
};
