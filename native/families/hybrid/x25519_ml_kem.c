/* ML-KEM runs first in each operation, because it may write zeros past the end of its outputs. */
#include "x25519_ml_kem.h"
#include "bytes.h"

/* The frames of this file's functions, above those of either half. */
#define OWN_STACK_BYTES 256

void x25519_ml_kem_setup(void *scheme, kem_sizes *sizes, const uint16_t *parameters) {
  x25519_ml_kem_scheme *s = scheme;
  ml_kem_setup(&s->ml_kem, sizes, parameters);
  base_table_fill(&s->table);
  sizes->seed += X25519_BYTES;
  sizes->coins += X25519_BYTES;
  sizes->public_key += X25519_BYTES;
  sizes->secret_key += X25519_BYTES;
  sizes->ciphertext += X25519_BYTES;
  sizes->shared_secret += X25519_BYTES;
  sizes->prepared_public += X25519_BYTES;
  sizes->prepared_secret += X25519_BYTES;
  if (sizes->stack < X25519_STACK_BYTES) {
    sizes->stack = X25519_STACK_BYTES;
  }
  sizes->stack += OWN_STACK_BYTES;
}

void x25519_ml_kem_generate(const void *scheme, uint8_t *public_key, void *prepared_secret,
                            const uint8_t *seed) {
  const x25519_ml_kem_scheme *s = scheme;
  x25519_ml_kem_prepared *key = prepared_secret;
  ml_kem_generate(&s->ml_kem, public_key, key->ml_kem, seed);
  bare_x25519_generate(&s->table, public_key + ML_KEM_768_PUBLIC_KEY, key->x25519,
                       seed + ML_KEM_768_SEED);
}

kem_status x25519_ml_kem_prepare_public(const void *scheme, void *prepared_public,
                                        const uint8_t *public_key) {
  const x25519_ml_kem_scheme *s = scheme;
  x25519_ml_kem_prepared *key = prepared_public;
  kem_status status = ml_kem_prepare_public(&s->ml_kem, key->ml_kem, public_key);
  if (status != KEM_OK) {
    return status;
  }
  return bare_x25519_prepare_public(&s->table, key->x25519, public_key + ML_KEM_768_PUBLIC_KEY);
}

static kem_status prepare_secret(const void *scheme, void *prepared_secret,
                                 const uint8_t *secret_key) {
  const x25519_ml_kem_scheme *s = scheme;
  x25519_ml_kem_prepared *key = prepared_secret;
  copy_bytes(key->x25519, secret_key + ML_KEM_768_SECRET_KEY, X25519_BYTES);
  return ml_kem_prepare_secret(&s->ml_kem, key->ml_kem, secret_key);
}

static void export_secret(const void *scheme, uint8_t *secret_key, const void *prepared_secret) {
  const x25519_ml_kem_scheme *s = scheme;
  const x25519_ml_kem_prepared *key = prepared_secret;
  ml_kem_export_secret(&s->ml_kem, secret_key, key->ml_kem);
  copy_bytes(secret_key + ML_KEM_768_SECRET_KEY, key->x25519, X25519_BYTES);
}

void x25519_ml_kem_export_public(const void *scheme, uint8_t *public_key,
                                 const void *prepared_secret) {
  const x25519_ml_kem_scheme *s = scheme;
  const x25519_ml_kem_prepared *key = prepared_secret;
  ml_kem_export_public(&s->ml_kem, public_key, key->ml_kem);
  x25519_public_key(&s->table, public_key + ML_KEM_768_PUBLIC_KEY, key->x25519);
}

/* Adds X25519's half to an encapsulation, unless ML-KEM's `status` is a refusal. */
static kem_status finish_encapsulation(kem_status status, const x25519_ml_kem_scheme *s,
                                       uint8_t *ciphertext, uint8_t *shared_secret,
                                       const uint8_t *point, const uint8_t *coins) {
  if (status != KEM_OK) {
    return status;
  }
  return bare_x25519_encapsulate(&s->table, ciphertext + ML_KEM_768_CIPHERTEXT,
                                 shared_secret + ML_KEM_768_SHARED_SECRET, point,
                                 coins + ML_KEM_768_COINS);
}

kem_status x25519_ml_kem_encapsulate(const void *scheme, uint8_t *ciphertext,
                                     uint8_t *shared_secret, const uint8_t *public_key,
                                     const uint8_t *coins) {
  const x25519_ml_kem_scheme *s = scheme;
  kem_status status = ml_kem_encapsulate(&s->ml_kem, ciphertext, shared_secret, public_key, coins);
  return finish_encapsulation(status, s, ciphertext, shared_secret,
                              public_key + ML_KEM_768_PUBLIC_KEY, coins);
}

kem_status x25519_ml_kem_encapsulate_prepared(const void *scheme, uint8_t *ciphertext,
                                              uint8_t *shared_secret, const void *prepared_public,
                                              const uint8_t *coins) {
  const x25519_ml_kem_scheme *s = scheme;
  const x25519_ml_kem_prepared *key = prepared_public;
  kem_status status =
      ml_kem_encapsulate_prepared(&s->ml_kem, ciphertext, shared_secret, key->ml_kem, coins);
  return finish_encapsulation(status, s, ciphertext, shared_secret, key->x25519, coins);
}

kem_status x25519_ml_kem_decapsulate(const void *scheme, uint8_t *shared_secret,
                                     const uint8_t *ciphertext, const void *prepared_secret) {
  const x25519_ml_kem_scheme *s = scheme;
  const x25519_ml_kem_prepared *key = prepared_secret;
  ml_kem_decapsulate(&s->ml_kem, shared_secret, ciphertext, key->ml_kem); /* never refuses */
  return bare_x25519_decapsulate(&s->table, shared_secret + ML_KEM_768_SHARED_SECRET,
                                 ciphertext + ML_KEM_768_CIPHERTEXT, key->x25519);
}

const kem_construction x25519_ml_kem_construction = {
    .scheme_bytes = sizeof(x25519_ml_kem_scheme),
    .setup = x25519_ml_kem_setup,
    .generate = x25519_ml_kem_generate,
    .prepare_public = x25519_ml_kem_prepare_public,
    .prepare_secret = prepare_secret,
    .export_secret = export_secret,
    .export_public = x25519_ml_kem_export_public,
    .encapsulate = x25519_ml_kem_encapsulate,
    .encapsulate_prepared = x25519_ml_kem_encapsulate_prepared,
    .decapsulate = x25519_ml_kem_decapsulate,
};
