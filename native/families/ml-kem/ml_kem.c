#include "ml_kem.h"
#include "bytes.h"
#include "ml_kem_group.h"
#include "ring/poly.h"

#define SYMMETRIC_BYTES ML_KEM_SYMMETRIC_BYTES

typedef struct {
  uint16_t rank, eta1, du, dv;
} ml_kem_parameters;

static void setup(void *scheme, kem_sizes *sizes, const uint16_t *parameters) {
  const ml_kem_parameters *p = (const void *)parameters;
  ml_kem_scheme *s = scheme;
  const uint32_t rank = p->rank;
  ring_setup(&s->ring, ML_KEM_N, ML_KEM_Q);
  inner_product_setup(&s->product, &s->ring);
  uniform_setup(&s->uniform, &s->ring, 12);
  binomial_setup(&s->eta1, p->eta1);
  binomial_setup(&s->eta2, 2);
  packing_setup(&s->coefficients, 12);
  packing_setup(&s->u_fields, p->du);
  packing_setup(&s->v_fields, p->dv);
  s->rank = rank;
  s->vector_bytes = rank * ML_KEM_POLY_BYTES;
  s->ciphertext_bytes = (rank * p->du + p->dv) * ML_KEM_N / 8;
  *sizes = (kem_sizes){
      .seed = 2 * SYMMETRIC_BYTES,
      .coins = SYMMETRIC_BYTES,
      .public_key = packed_public_bytes(s),
      .secret_key = s->vector_bytes + packed_public_bytes(s) + 2 * SYMMETRIC_BYTES,
      .ciphertext = s->ciphertext_bytes,
      .shared_secret = SYMMETRIC_BYTES,
      .prepared_public = ml_kem_public_key_bytes(s),
      .prepared_secret =
          sizeof(ml_kem_secret_key) + rank * sizeof(ml_kem_poly) + ml_kem_public_key_bytes(s),
      .stack = 6144 + 1024 * rank * (rank + 1),
  };
}

/* Algorithm 16, ML-KEM.KeyGen_internal. The seed is d and then z. */
static void generate(const void *scheme, uint8_t *public_key, void *prepared, const uint8_t *seed) {
  const ml_kem_scheme *s = scheme;
  ml_kem_secret_key *secret = prepared;
  k_pke_generate(s, public_key, public_key_of(s, secret), secret->s_hat, seed);
  copy_bytes(secret->z, seed + SYMMETRIC_BYTES, SYMMETRIC_BYTES);
}

/* Section 7.2's check of ek. H(ek) runs in one lane while the others expand the matrix. */
static NOINLINE kem_status prepare_public(const void *scheme, void *prepared,
                                          const uint8_t *public_key) {
  ml_kem_public_key *key = prepared;
  keccak_batch batch;
  keccak_batch_start(&batch);
  keccak_submit(&batch, SHA3_256, key->hash, SYMMETRIC_BYTES, public_key,
                packed_public_bytes(scheme));
  return k_pke_read_public(scheme, &batch, key, public_key) ? KEM_OK : KEM_PUBLIC_KEY_UNREDUCED;
}

/* Section 7.3's hash check of dk, and beyond the standard a modulus check of both vectors. */
static kem_status prepare_secret(const void *scheme, void *prepared, const uint8_t *secret_key) {
  const ml_kem_scheme *s = scheme;
  ml_kem_secret_key *secret = prepared;
  ml_kem_public_key *key = public_key_of(s, secret);
  const size_t length = packed_public_bytes(s), coefficients = s->rank * ML_KEM_N;
  uint8_t *public_key = STACK_ARRAY(uint8_t, length + SYMMETRIC_BYTES);
  copy_bytes(public_key, secret_key + s->vector_bytes, length + SYMMETRIC_BYTES);
  declassify(public_key, length + SYMMETRIC_BYTES); /* the public key and its hash */

  kem_status status = prepare_public(s, key, public_key);
  if (bytes_differ(key->hash, public_key + length, SYMMETRIC_BYTES)) {
    return KEM_SECRET_KEY_HASH_MISMATCH;
  }
  unpack(&s->coefficients, secret->s_hat[0], secret_key, coefficients);
  copy_bytes(secret->z, secret_key + s->vector_bytes + length + SYMMETRIC_BYTES, SYMMETRIC_BYTES);
  /* The caller learns whether its key is well formed, and nothing about single fields. */
  bool unreduced = reveal(poly_unreduced(&s->ring, secret->s_hat[0], coefficients));
  return status || unreduced ? KEM_SECRET_KEY_UNREDUCED : KEM_OK;
}

/* dk = ByteEncode_12(s_hat) || ek || H(ek) || z */
static void export_secret(const void *scheme, uint8_t *secret_key, const void *prepared) {
  const ml_kem_scheme *s = scheme;
  const ml_kem_secret_key *secret = prepared;
  const ml_kem_public_key *key = public_key_of(s, secret);
  uint8_t *hash = secret_key + s->vector_bytes + packed_public_bytes(s);
  pack(&s->coefficients, secret_key, secret->s_hat[0], s->rank * ML_KEM_N);
  k_pke_write_public(s, secret_key + s->vector_bytes, key);
  copy_bytes(hash, key->hash, SYMMETRIC_BYTES);
  copy_bytes(hash + SYMMETRIC_BYTES, secret->z, SYMMETRIC_BYTES);
}

static void export_public(const void *scheme, uint8_t *public_key, const void *prepared) {
  k_pke_write_public(scheme, public_key, public_key_of(scheme, prepared));
}

/*
 * Algorithm 17, ML-KEM.Encaps_internal, which decapsulation repeats: (K, r) = G(m || H(ek)), and
 * c = K-PKE.Encrypt(ek, m, r).
 */
static NOINLINE void seal(const ml_kem_scheme *s, keccak_batch *batch, uint8_t *ciphertext,
                          uint8_t *shared_secret, const ml_kem_public_key *key,
                          const uint8_t *message) {
  uint8_t bytes[2 * SYMMETRIC_BYTES];
  copy_bytes(bytes, message, SYMMETRIC_BYTES);
  copy_bytes(bytes + SYMMETRIC_BYTES, key->hash, SYMMETRIC_BYTES);
  keccak_wait(batch, keccak_submit(batch, SHA3_512, bytes, sizeof bytes, bytes, sizeof bytes));
  copy_bytes(shared_secret, bytes, SYMMETRIC_BYTES);
  k_pke_encrypt(s, batch, ciphertext, key, message, bytes + SYMMETRIC_BYTES);
}

static NOINLINE kem_status encapsulate_prepared(const void *scheme, uint8_t *ciphertext,
                                                uint8_t *shared_secret, const void *prepared,
                                                const uint8_t *coins) {
  keccak_batch batch;
  keccak_batch_start(&batch);
  seal(scheme, &batch, ciphertext, shared_secret, prepared, coins);
  return KEM_OK;
}

static kem_status encapsulate(const void *scheme, uint8_t *ciphertext, uint8_t *shared_secret,
                              const uint8_t *public_key, const uint8_t *coins) {
  uint8_t *key = STACK_ARRAY(uint8_t, ml_kem_public_key_bytes(scheme));
  kem_status status = prepare_public(scheme, key, public_key);
  return status ? status : encapsulate_prepared(scheme, ciphertext, shared_secret, key, coins);
}

/* Algorithm 18, ML-KEM.Decaps_internal. */
static kem_status decapsulate(const void *scheme, uint8_t *shared_secret, const uint8_t *ciphertext,
                              const void *prepared) {
  const ml_kem_scheme *s = scheme;
  const ml_kem_secret_key *secret = prepared;
  const size_t length = s->ciphertext_bytes;
  uint8_t message[SYMMETRIC_BYTES], rejection_secret[SYMMETRIC_BYTES];
  uint8_t *z_and_ciphertext = STACK_ARRAY(uint8_t, SYMMETRIC_BYTES + 2 * length + PACK_SLACK);
  uint8_t *expected = z_and_ciphertext + SYMMETRIC_BYTES + length;
  k_pke_decrypt(s, message, ciphertext, secret->s_hat);

  /* K_bar = J(z || c) is hashed in one lane while the others serve the re-encryption. */
  copy_bytes(z_and_ciphertext, secret->z, SYMMETRIC_BYTES);
  copy_bytes(z_and_ciphertext + SYMMETRIC_BYTES, ciphertext, length);
  keccak_batch batch;
  keccak_batch_start(&batch);
  keccak_submit(&batch, SHAKE256, rejection_secret, SYMMETRIC_BYTES, z_and_ciphertext,
                SYMMETRIC_BYTES + length);
  seal(s, &batch, expected, shared_secret, public_key_of(s, secret), message);
  /* Implicit rejection: K_bar takes the place of K' unless c = c'. */
  copy_bytes_if(bytes_differ(ciphertext, expected, length), shared_secret, rejection_secret,
                SYMMETRIC_BYTES);
  return KEM_OK;
}

const kem_construction ml_kem_construction = {
    .scheme_bytes = sizeof(ml_kem_scheme),
    .setup = setup,
    .generate = generate,
    .prepare_public = prepare_public,
    .prepare_secret = prepare_secret,
    .export_secret = export_secret,
    .export_public = export_public,
    .encapsulate = encapsulate,
    .encapsulate_prepared = encapsulate_prepared,
    .decapsulate = decapsulate,
    .run_group = GROUP_KERNEL(ml_kem_run_group),
};
