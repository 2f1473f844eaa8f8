/* X-Wing (draft-connolly-cfrg-xwing-kem-10): X25519MLKEM768 between a seed expander and a hash. */
#include "bytes.h"
#include "hash/keccak.h"
#include "x25519_ml_kem.h"

#define SEED_BYTES 32
#define SHARED_SECRET_BYTES 32

/* The frames of this file's functions; `prepare_secret` has the largest. */
#define OWN_STACK_BYTES 2048

/* A prepared public key is that of X25519MLKEM768. */
typedef struct {
  uint8_t seed[SEED_BYTES];
  uint8_t x25519_public_key[X25519_BYTES];
  uint8_t halves[]; /* the prepared secret key of X25519MLKEM768 */
} prepared_secret_key;

/* The input of the final hash. */
typedef struct {
  uint8_t secrets[ML_KEM_768_SHARED_SECRET + X25519_BYTES] ALIGNED;
  uint8_t x25519_ciphertext[X25519_BYTES];
  uint8_t x25519_public_key[X25519_BYTES];
  uint8_t label[6];
} transcript;

/* Completes a transcript that has its secrets, and hashes it. */
static NOINLINE void combine(uint8_t *shared_secret, transcript *t, const uint8_t *ciphertext,
                             const uint8_t *x25519_public_key) {
  copy_bytes(t->x25519_ciphertext, ciphertext + ML_KEM_768_CIPHERTEXT, X25519_BYTES);
  copy_bytes(t->x25519_public_key, x25519_public_key, X25519_BYTES);
  copy_bytes(t->label, "\\.//^\\", sizeof t->label);
  keccak_hash(SHA3_256, shared_secret, SHARED_SECRET_BYTES, (const uint8_t *)t,
              offsetof(transcript, label) + sizeof t->label);
}

static void setup(void *scheme, kem_sizes *sizes, const uint16_t *parameters) {
  x25519_ml_kem_setup(scheme, sizes, parameters);
  sizes->seed = sizes->secret_key = SEED_BYTES;
  sizes->shared_secret = SHARED_SECRET_BYTES;
  sizes->prepared_secret += sizeof(prepared_secret_key);
  sizes->stack += OWN_STACK_BYTES;
}

static NOINLINE void generate(const void *scheme, uint8_t *public_key, void *prepared_secret,
                              const uint8_t *seed) {
  prepared_secret_key *key = prepared_secret;
  uint8_t expanded[ML_KEM_768_SEED + X25519_BYTES] ALIGNED;
  keccak_hash(SHAKE256, expanded, sizeof expanded, seed, SEED_BYTES);
  x25519_ml_kem_generate(scheme, public_key, key->halves, expanded);
  copy_bytes(key->seed, seed, SEED_BYTES);
  copy_bytes(key->x25519_public_key, public_key + ML_KEM_768_PUBLIC_KEY, X25519_BYTES);
}

static kem_status prepare_secret(const void *scheme, void *prepared_secret,
                                 const uint8_t *secret_key) {
  uint8_t public_key[ML_KEM_768_PUBLIC_KEY + X25519_BYTES] ALIGNED;
  generate(scheme, public_key, prepared_secret, secret_key);
  return KEM_OK;
}

static void export_secret(const void *scheme, uint8_t *secret_key, const void *prepared_secret) {
  (void)scheme;
  const prepared_secret_key *key = prepared_secret;
  copy_bytes(secret_key, key->seed, SEED_BYTES);
}

static void export_public(const void *scheme, uint8_t *public_key, const void *prepared_secret) {
  const prepared_secret_key *key = prepared_secret;
  x25519_ml_kem_export_public(scheme, public_key, key->halves);
}

static kem_status encapsulate(const void *scheme, uint8_t *ciphertext, uint8_t *shared_secret,
                              const uint8_t *public_key, const uint8_t *coins) {
  transcript t;
  kem_status status = x25519_ml_kem_encapsulate(scheme, ciphertext, t.secrets, public_key, coins);
  if (status == KEM_OK) {
    combine(shared_secret, &t, ciphertext, public_key + ML_KEM_768_PUBLIC_KEY);
  }
  return status;
}

static kem_status encapsulate_prepared(const void *scheme, uint8_t *ciphertext,
                                       uint8_t *shared_secret, const void *prepared_public,
                                       const uint8_t *coins) {
  const x25519_ml_kem_prepared *key = prepared_public;
  transcript t;
  kem_status status = x25519_ml_kem_encapsulate_prepared(scheme, ciphertext, t.secrets, key, coins);
  if (status == KEM_OK) {
    combine(shared_secret, &t, ciphertext, key->x25519);
  }
  return status;
}

static kem_status decapsulate(const void *scheme, uint8_t *shared_secret, const uint8_t *ciphertext,
                              const void *prepared_secret) {
  const prepared_secret_key *key = prepared_secret;
  transcript t;
  kem_status status = x25519_ml_kem_decapsulate(scheme, t.secrets, ciphertext, key->halves);
  if (status == KEM_OK) {
    combine(shared_secret, &t, ciphertext, key->x25519_public_key);
  }
  return status;
}

const kem_construction x_wing_construction = {
    .scheme_bytes = sizeof(x25519_ml_kem_scheme),
    .setup = setup,
    .generate = generate,
    .prepare_public = x25519_ml_kem_prepare_public,
    .prepare_secret = prepare_secret,
    .export_secret = export_secret,
    .export_public = export_public,
    .encapsulate = encapsulate,
    .encapsulate_prepared = encapsulate_prepared,
    .decapsulate = decapsulate,
};
