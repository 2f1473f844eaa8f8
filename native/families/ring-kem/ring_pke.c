#include "ring_pke.h"
#include "bytes.h"
#include "ring/ntt.h"
#include "ring/poly.h"

#define VALUES_PER_STREAM 64
#define NOISE_PIECE_BYTES 128
#define MAX_NOISE_PIECES 48 /* n = 1024 with eta = 24 */
#define MAX_NOISE_POLYS 3

static size_t stream_count(const ring_scheme *s) {
  return s->ring.n / VALUES_PER_STREAM;
}

#define NEW_STREAMS(s) STACK_ARRAY(uint8_t, stream_count(s) * SHAKE128_RATE + UNIFORM_SLACK)

static NOINLINE void hash_streams(const ring_scheme *s, keccak_batch *batch, uint8_t *streams,
                                  const uint8_t *rho) {
  static const uint16_t numbers[RING_MAX_N / VALUES_PER_STREAM] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                                   8, 9, 10, 11, 12, 13, 14, 15};
  uint8_t input[RHO_BYTES + 1];
  copy_bytes(input, rho, RHO_BYTES);
  input[RHO_BYTES] = 0;
  const keccak_series series = {.mode = SHAKE128,
                                .input = input,
                                .input_length = sizeof input,
                                .number_offset = RHO_BYTES,
                                .output_length = SHAKE128_RATE,
                                .stride = SHAKE128_RATE};
  keccak_submit_series(batch, &series, streams, numbers, stream_count(s));
}

/* a_hat = uniform(rho). One block nearly always fills a stream; if not, it is hashed again. */
static NOINLINE void sample_a_vartime(const ring_scheme *s, ring_public_key *key,
                                      const uint8_t *streams) {
  const ring *r = &s->ring;
  int16_t *a_hat = key->polys + r->n, *values = r->natural_order ? a_hat : NEW_POLY(r);
  for (size_t j = 0; j < stream_count(s); j++) {
    int16_t *out = values + j * VALUES_PER_STREAM;
    if (!sample_uniform_from_blocks_vartime(&s->uniform, out, VALUES_PER_STREAM,
                                            streams + j * SHAKE128_RATE, 1)) {
      uint8_t input[RHO_BYTES + 1];
      copy_bytes(input, key->rho, RHO_BYTES);
      input[RHO_BYTES] = (uint8_t)j;
      sample_uniform_vartime(&s->uniform, out, VALUES_PER_STREAM, input, sizeof input);
    }
  }
  if (!r->natural_order) {
    blocks_to_columns(r, a_hat, values);
  }
}

static const binomial *noise_for(const ring_scheme *s, size_t nonce) {
  return nonce ? &s->error_noise : &s->secret_noise;
}

/* noise(sigma, nonce, eta). Nonce 0 is the secret's, the others errors'. Finishes the batch. */
static NOINLINE void sample_noise(const ring_scheme *s, keccak_batch *batch, int16_t *const polys[],
                                  size_t count, const uint8_t *sigma) {
  const size_t n = s->ring.n;
  uint16_t numbers[MAX_NOISE_POLYS * MAX_NOISE_PIECES];
  size_t first_piece[MAX_NOISE_POLYS], pieces = 0;
  for (size_t nonce = 0; nonce < count; nonce++) {
    first_piece[nonce] = pieces;
    for (size_t piece = 0; piece * NOISE_PIECE_BYTES < binomial_bytes(noise_for(s, nonce), n);
         piece++) {
      numbers[pieces++] = (uint16_t)(nonce | piece << 8);
    }
  }

  uint8_t *random = STACK_ARRAY(uint8_t, pieces *NOISE_PIECE_BYTES + BINOMIAL_SLACK);
  uint8_t input[MAX_PREFIX_BYTES + MAX_KAPPA + 2];
  size_t length = prefix_input(s, input, ROLE_NOISE, sigma, s->kappa);
  input[length] = input[length + 1] = 0;
  const keccak_series series = {.mode = SHAKE256,
                                .input = input,
                                .input_length = length + 2,
                                .number_offset = length,
                                .output_length = NOISE_PIECE_BYTES,
                                .stride = NOISE_PIECE_BYTES};
  keccak_submit_series(batch, &series, random, numbers, pieces);
  keccak_finish(batch);

  for (size_t nonce = 0; nonce < count; nonce++) {
    sample_binomial(noise_for(s, nonce), polys[nonce],
                    random + first_piece[nonce] * NOISE_PIECE_BYTES, n);
  }
}

/* keys(d), where d is the seed. */
NOINLINE void pke_generate(const ring_scheme *s, ring_public_key *key, int16_t *s_hat,
                           const uint8_t *seed) {
  const ring *r = &s->ring;
  uint8_t seeds[RHO_BYTES + MAX_KAPPA], *streams = NEW_STREAMS(s);
  int16_t *b_hat = key->polys, *a_hat = b_hat + r->n, *e_hat = NEW_POLY(r);
  role_hash(s, seeds, RHO_BYTES + s->kappa, ROLE_KEY_SEEDS, seed, s->kappa);
  copy_bytes(key->rho, seeds, RHO_BYTES);
  declassify(key->rho, RHO_BYTES); /* sent in the public key */

  keccak_batch batch;
  keccak_batch_start(&batch);
  hash_streams(s, &batch, streams, key->rho);
  sample_noise(s, &batch, (int16_t *[]){s_hat, e_hat}, 2, seeds + RHO_BYTES);
  sample_a_vartime(s, key, streams);

  /* b_hat = a_hat * NTT(s) + NTT(e) */
  ntt_forward_noise(r, s_hat);
  ntt_forward_noise(r, e_hat);
  ring_multiply(r, &s->product, b_hat, a_hat, s_hat);
  poly_add_reduce(r, b_hat, b_hat, e_hat);
  poly_reduce(r, s_hat, s_hat);
}

static NOINLINE void unpack_poly(const ring_scheme *s, int16_t *poly_hat, const uint8_t *packed) {
  const ring *r = &s->ring;
  int16_t *values = r->natural_order ? poly_hat : NEW_POLY(r);
  unpack(&s->coefficients, values, packed, r->n);
  if (!r->natural_order) {
    blocks_to_columns(r, poly_hat, values);
  }
}

uint32_t pke_read_poly(const ring_scheme *s, int16_t *poly_hat, const uint8_t *packed) {
  unpack_poly(s, poly_hat, packed);
  return poly_unreduced(&s->ring, poly_hat, s->ring.n);
}

NOINLINE void pke_write_poly(const ring_scheme *s, uint8_t *packed, const int16_t *poly_hat) {
  const ring *r = &s->ring;
  int16_t *values = NEW_POLY(r);
  if (!r->natural_order) {
    columns_to_blocks(r, values, poly_hat);
  }
  pack(&s->coefficients, packed, r->natural_order ? poly_hat : values, r->n);
}

NOINLINE bool pke_read_public(const ring_scheme *s, keccak_batch *batch, ring_public_key *key,
                              const uint8_t *packed) {
  uint8_t *streams = NEW_STREAMS(s);
  copy_bytes(key->rho, packed + s->poly_bytes, RHO_BYTES);
  hash_streams(s, batch, streams, key->rho);
  keccak_finish(batch);
  sample_a_vartime(s, key, streams);
  return !pke_read_poly(s, key->polys, packed);
}

void pke_write_public(const ring_scheme *s, uint8_t *packed, const ring_public_key *key) {
  pke_write_poly(s, packed, key->polys);
  copy_bytes(packed + s->poly_bytes, key->rho, RHO_BYTES);
}

static void write_compressed(const ring *r, const packing *fields, uint8_t *out, int16_t *poly) {
  poly_compress(r, poly, fields->bits);
  pack(fields, out, poly, r->n);
}

static void read_compressed(const ring *r, const packing *fields, int16_t *poly,
                            const uint8_t *in) {
  unpack(fields, poly, in, r->n);
  poly_decompress(r, poly, fields->bits);
}

/* encrypt(mu, sigma), where mu is the message. */
NOINLINE void pke_encrypt(const ring_scheme *s, keccak_batch *batch, uint8_t *ciphertext,
                          const ring_public_key *key, const uint8_t *message,
                          const uint8_t *sigma) {
  const ring *r = &s->ring;
  const int16_t *b_hat = key->polys, *a_hat = b_hat + r->n;
  int16_t *t_hat = NEW_POLY(r), *u = NEW_POLY(r), *v = NEW_POLY(r);
  sample_noise(s, batch, (int16_t *[]){t_hat, u, v}, 3, sigma); /* u and v start as their errors */
  ntt_forward_noise(r, t_hat);

  /* u = a * t + e', which is sent either compressed or transformed. */
  int16_t *product = NEW_POLY(r);
  ring_multiply(r, &s->product, product, a_hat, t_hat);
  if (s->compresses_u) {
    ntt_inverse(r, product);
    poly_add(r, u, product);
    write_compressed(r, &s->u_fields, ciphertext, u);
  } else {
    ntt_forward_noise(r, u);
    poly_add_reduce(r, u, product, u);
    pke_write_poly(s, ciphertext, u);
  }

  /* v = NTT^-1(b_hat * t_hat) + e'' + encode(mu) */
  ring_multiply(r, &s->product, product, b_hat, t_hat);
  ntt_inverse(r, product);
  poly_add(r, v, product);
  s->code.add(r, v, message); /* |v| <= 1.5q + eta */
  write_compressed(r, &s->v_fields, ciphertext + s->u_bytes, v);
}

/* decrypt: mu = decode(NTT^-1(s_hat * u_hat) - v). */
NOINLINE void pke_decrypt(const ring_scheme *s, uint8_t *message, const uint8_t *ciphertext,
                          const int16_t *s_hat) {
  const ring *r = &s->ring;
  int16_t *u = NEW_POLY(r), *v = NEW_POLY(r);
  if (s->compresses_u) {
    read_compressed(r, &s->u_fields, u, ciphertext);
    ntt_forward(r, u);
  } else {
    unpack_poly(s, u, ciphertext); /* the product reduces any field of q or more */
  }
  read_compressed(r, &s->v_fields, v, ciphertext + s->u_bytes);
  ring_multiply(r, &s->product, u, s_hat, u);
  ntt_inverse(r, u);
  poly_sub_reduce(r, u, u, v);
  s->code.decode(r, message, u);
}
