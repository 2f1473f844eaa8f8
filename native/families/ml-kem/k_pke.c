#include "k_pke.h"
#include "bytes.h"
#include "ring/ntt.h"
#include "ring/poly.h"

#define SEED_BYTES ML_KEM_SYMMETRIC_BYTES
/* Three blocks hold 336 candidates, which give 256 values 99 times in 100. */
#define STREAM_BLOCKS 3
#define STREAM_BYTES (STREAM_BLOCKS * SHAKE128_RATE)
#define MAX_NOISE_BYTES (64 * 3)

#define NEW_STREAMS(s) STACK_ARRAY(uint8_t, (s)->rank *(s)->rank *STREAM_BYTES + UNIFORM_SLACK)
#define NEW_NOISE(count) STACK_ARRAY(uint8_t, (count) * MAX_NOISE_BYTES + BINOMIAL_SLACK)

static void submit_matrix(const ml_kem_scheme *s, keccak_batch *batch, uint8_t *streams,
                          const uint8_t *rho) {
  uint8_t input[SEED_BYTES + 2];
  copy_bytes(input, rho, SEED_BYTES);
  for (size_t row = 0; row < s->rank; row++) {
    for (size_t column = 0; column < s->rank; column++, streams += STREAM_BYTES) {
      input[SEED_BYTES] = (uint8_t)row;
      input[SEED_BYTES + 1] = (uint8_t)column;
      keccak_submit(batch, SHAKE128, streams, STREAM_BYTES, input, sizeof input);
    }
  }
}

/* Each entry spills into the next and the last into t_hat, so t_hat must be written afterwards. */
static NOINLINE void sample_matrix_vartime(const ml_kem_scheme *s, ml_kem_public_key *key,
                                           const uint8_t *streams) {
  int16_t *entry = key->polys[0];
  for (size_t row = 0; row < s->rank; row++) {
    for (size_t column = 0; column < s->rank;
         column++, streams += STREAM_BYTES, entry += ML_KEM_N) {
      if (!sample_uniform_from_blocks_vartime(&s->uniform, entry, ML_KEM_N, streams,
                                              STREAM_BLOCKS)) {
        uint8_t input[SEED_BYTES + 2];
        copy_bytes(input, key->rho, SEED_BYTES);
        input[SEED_BYTES] = (uint8_t)row;
        input[SEED_BYTES + 1] = (uint8_t)column;
        sample_uniform_vartime(&s->uniform, entry, ML_KEM_N, input, sizeof input);
      }
    }
  }
}

/* The first `wide` nonces draw with eta1, and the rest with eta2. Finishes the batch. */
static NOINLINE void draw_noise(const ml_kem_scheme *s, keccak_batch *batch, uint8_t *random,
                                const uint8_t *seed, size_t wide, size_t count) {
  uint8_t input[SEED_BYTES + 1];
  copy_bytes(input, seed, SEED_BYTES);
  for (size_t nonce = 0; nonce < count; nonce++) {
    size_t length = binomial_bytes(nonce < wide ? &s->eta1 : &s->eta2, ML_KEM_N);
    input[SEED_BYTES] = (uint8_t)nonce;
    keccak_submit(batch, SHAKE256, random + nonce * MAX_NOISE_BYTES, length, input, sizeof input);
  }
  keccak_finish(batch);
}

static void noise(const binomial *eta, ml_kem_poly out, const uint8_t *random, size_t nonce) {
  sample_binomial(eta, out, random + nonce * MAX_NOISE_BYTES, ML_KEM_N);
}

/* The transform and its inverse, in the standard's order. The first overwrites `in`. */
static void transform(const ring *r, ml_kem_poly out, ml_kem_poly in) {
  ntt_forward(r, in);
  columns_to_blocks(r, out, in);
}

static void transform_back(const ring *r, ml_kem_poly out, const ml_kem_poly in) {
  blocks_to_columns(r, out, in);
  ntt_inverse(r, out);
}

NOINLINE void k_pke_generate(const ml_kem_scheme *s, ml_kem_public_key *key, ml_kem_poly *s_hat,
                             const uint8_t *d) {
  const ring *r = &s->ring;
  const size_t rank = s->rank;
  uint8_t seeds[2 * SEED_BYTES], *streams = NEW_STREAMS(s), *random = NEW_NOISE(2 * rank);
  copy_bytes(seeds, d, SEED_BYTES);
  seeds[SEED_BYTES] = (uint8_t)rank;
  keccak_hash(SHA3_512, seeds, sizeof seeds, seeds, SEED_BYTES + 1);
  copy_bytes(key->rho, seeds, SEED_BYTES);
  declassify(key->rho, SEED_BYTES); /* sent in the public key */

  keccak_batch batch;
  keccak_batch_start(&batch);
  submit_matrix(s, &batch, streams, key->rho);
  draw_noise(s, &batch, random, seeds + SEED_BYTES, 2 * rank, 2 * rank);
  sample_matrix_vartime(s, key, streams);

  ml_kem_poly scratch ALIGNED, *t_hat = key->polys + rank * rank;
  multiplier *secret = STACK_ARRAY(multiplier, rank);
  for (size_t j = 0; j < rank; j++) {
    noise(&s->eta1, scratch, random, j);
    transform(r, s_hat[j], scratch);
    multiplier_prepare(&s->product, &secret[j], s_hat[j]);
    poly_reduce(r, s_hat[j], s_hat[j]);
  }
  for (size_t i = 0; i < rank; i++) {
    noise(&s->eta1, scratch, random, rank + i);
    transform(r, t_hat[i], scratch);
    inner_product(&s->product, scratch, key->polys + i, rank, secret, rank);
    poly_add_reduce(r, t_hat[i], scratch, t_hat[i]);
  }
}

NOINLINE bool k_pke_read_public(const ml_kem_scheme *s, keccak_batch *batch, ml_kem_public_key *key,
                                const uint8_t *packed) {
  uint8_t *streams = NEW_STREAMS(s);
  int16_t *t_hat = key->polys[s->rank * s->rank];
  copy_bytes(key->rho, packed + s->vector_bytes, SEED_BYTES);
  submit_matrix(s, batch, streams, key->rho);
  keccak_finish(batch);
  sample_matrix_vartime(s, key, streams);
  unpack(&s->coefficients, t_hat, packed, s->rank * ML_KEM_N);
  return !poly_unreduced(&s->ring, t_hat, s->rank * ML_KEM_N);
}

void k_pke_write_public(const ml_kem_scheme *s, uint8_t *packed, const ml_kem_public_key *key) {
  pack(&s->coefficients, packed, key->polys[s->rank * s->rank], s->rank * ML_KEM_N);
  copy_bytes(packed + s->vector_bytes, key->rho, SEED_BYTES);
}

/* Decompress_1 gives (q + 1) / 2 for a one. */
static void add_message(const ring *r, ml_kem_poly v, const uint8_t *message) {
  const vec half = vec_sub16(r->mod.q, vec_shr16(r->mod.q, 1));
  for (size_t i = 0; i < ML_KEM_N; i += LANES16) {
    vec_store(v + i, vec_add16(vec_load(v + i), vec_and(load_bit_masks(message + i / 8), half)));
  }
}

NOINLINE void k_pke_encrypt(const ml_kem_scheme *s, keccak_batch *batch, uint8_t *ciphertext,
                            const ml_kem_public_key *key, const uint8_t *message,
                            const uint8_t *coins) {
  const ring *r = &s->ring;
  const size_t rank = s->rank;
  uint8_t *random = NEW_NOISE(2 * rank + 1);
  draw_noise(s, batch, random, coins, rank, 2 * rank + 1);

  ml_kem_poly poly ALIGNED, scratch ALIGNED;
  multiplier *y = STACK_ARRAY(multiplier, rank);
  for (size_t j = 0; j < rank; j++) {
    noise(&s->eta1, scratch, random, j);
    transform(r, poly, scratch);
    multiplier_prepare(&s->product, &y[j], poly);
  }
  /* The rows of the matrix give u, and t_hat gives v. */
  for (size_t i = 0; i <= rank; i++) {
    const packing *fields = i < rank ? &s->u_fields : &s->v_fields;
    inner_product(&s->product, scratch, key->polys + i * rank, 1, y, rank);
    transform_back(r, poly, scratch);
    noise(&s->eta2, scratch, random, rank + i);
    poly_add(r, poly, scratch);
    if (i == rank) {
      add_message(r, poly, message);
    }
    poly_compress(r, poly, fields->bits);
    pack(fields, ciphertext, poly, ML_KEM_N);
    ciphertext += packed_bytes(fields, ML_KEM_N);
  }
}

NOINLINE void k_pke_decrypt(const ml_kem_scheme *s, uint8_t *message, const uint8_t *ciphertext,
                            const ml_kem_poly *s_hat) {
  const ring *r = &s->ring;
  ml_kem_poly poly ALIGNED, scratch ALIGNED;
  multiplier *u = STACK_ARRAY(multiplier, s->rank);
  for (size_t j = 0; j < s->rank; j++, ciphertext += packed_bytes(&s->u_fields, ML_KEM_N)) {
    unpack(&s->u_fields, scratch, ciphertext, ML_KEM_N);
    poly_decompress(r, scratch, s->u_fields.bits);
    transform(r, poly, scratch);
    multiplier_prepare(&s->product, &u[j], poly);
  }
  inner_product(&s->product, scratch, s_hat, 1, u, s->rank);
  transform_back(r, poly, scratch);

  unpack(&s->v_fields, scratch, ciphertext, ML_KEM_N);
  poly_decompress(r, scratch, s->v_fields.bits);
  poly_sub_reduce(r, poly, scratch, poly);
  poly_compress(r, poly, 1);
  for (size_t i = 0; i < ML_KEM_N; i += LANES16) {
    store_sign_bits(message + i / 8, vec_shl16(vec_load(poly + i), 15));
  }
}
