/*
 * X25519MLKEM768 (draft-ietf-tls-ecdhe-mlkem): ML-KEM-768 and X25519 side by side, with nothing
 * hashed. Every argument is ML-KEM's followed by X25519's 32 bytes, except that a prepared key has
 * X25519's first. These are the members of its `kem_construction` that X-Wing builds on.
 */
#ifndef LATTICE_X25519_ML_KEM_H
#define LATTICE_X25519_ML_KEM_H

#include "bare_x25519.h"
#include "families/ml-kem/ml_kem.h"

/* Where X25519's part starts in each argument (FIPS 203, table 3). */
#define ML_KEM_768_SEED 64
#define ML_KEM_768_COINS 32
#define ML_KEM_768_PUBLIC_KEY 1184
#define ML_KEM_768_SECRET_KEY 2400
#define ML_KEM_768_CIPHERTEXT 1088
#define ML_KEM_768_SHARED_SECRET 32

typedef struct {
  ml_kem_scheme ml_kem;
  base_table table;
} x25519_ml_kem_scheme;

typedef struct {
  uint8_t x25519[X25519_BYTES];
  uint8_t ml_kem[];
} x25519_ml_kem_prepared;

void x25519_ml_kem_setup(void *scheme, kem_sizes *sizes, const uint16_t *parameters);
void x25519_ml_kem_generate(const void *scheme, uint8_t *public_key, void *prepared_secret,
                            const uint8_t *seed);
kem_status x25519_ml_kem_prepare_public(const void *scheme, void *prepared_public,
                                        const uint8_t *public_key);
void x25519_ml_kem_export_public(const void *scheme, uint8_t *public_key,
                                 const void *prepared_secret);
kem_status x25519_ml_kem_encapsulate(const void *scheme, uint8_t *ciphertext,
                                     uint8_t *shared_secret, const uint8_t *public_key,
                                     const uint8_t *coins);
kem_status x25519_ml_kem_encapsulate_prepared(const void *scheme, uint8_t *ciphertext,
                                              uint8_t *shared_secret, const void *prepared_public,
                                              const uint8_t *coins);
kem_status x25519_ml_kem_decapsulate(const void *scheme, uint8_t *shared_secret,
                                     const uint8_t *ciphertext, const void *prepared_secret);

#endif
