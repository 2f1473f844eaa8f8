/*
 * ML-KEM (FIPS 203, sections 6 and 7). These are the members of a `kem_construction`, declared here
 * for the hybrids, and `scheme` is an `ml_kem_scheme`. Prepared keys are multiples of 32 bytes
 * long. A public key or ciphertext that they write is followed by up to PACK_SLACK zeros, and any
 * that they read needs as many readable bytes after it.
 */
#ifndef LATTICE_ML_KEM_H
#define LATTICE_ML_KEM_H

#include "api/construction.h"
#include "k_pke.h"

void ml_kem_setup(void *scheme, kem_sizes *sizes, const uint16_t *parameters);
void ml_kem_generate(const void *scheme, uint8_t *public_key, void *prepared, const uint8_t *seed);
kem_status ml_kem_prepare_public(const void *scheme, void *prepared, const uint8_t *public_key);
kem_status ml_kem_prepare_secret(const void *scheme, void *prepared, const uint8_t *secret_key);
void ml_kem_export_secret(const void *scheme, uint8_t *secret_key, const void *prepared);
void ml_kem_export_public(const void *scheme, uint8_t *public_key, const void *prepared);
kem_status ml_kem_encapsulate(const void *scheme, uint8_t *ciphertext, uint8_t *shared_secret,
                              const uint8_t *public_key, const uint8_t *coins);
kem_status ml_kem_encapsulate_prepared(const void *scheme, uint8_t *ciphertext,
                                       uint8_t *shared_secret, const void *prepared,
                                       const uint8_t *coins);
kem_status ml_kem_decapsulate(const void *scheme, uint8_t *shared_secret, const uint8_t *ciphertext,
                              const void *prepared);

#endif
