/*
 * The Ring-LWE KEM in both its forms: CPA, whose keys decapsulate once, and CCA, which re-encrypts
 * and rejects implicitly. A family supplies the message code.
 */
#ifndef LATTICE_RING_KEM_H
#define LATTICE_RING_KEM_H

#include "api/construction.h"
#include "ring_scheme.h"

void ring_kem_setup(ring_scheme *s, kem_sizes *sizes, const uint16_t *parameters,
                    message_code code);
void ring_kem_generate(const void *scheme, uint8_t *public_key, void *prepared,
                       const uint8_t *seed);
kem_status ring_kem_prepare_public(const void *scheme, void *prepared, const uint8_t *public_key);
kem_status ring_kem_prepare_secret(const void *scheme, void *prepared, const uint8_t *secret_key);
void ring_kem_export_secret(const void *scheme, uint8_t *secret_key, const void *prepared);
/* Writes nothing in the CPA form, whose secret key does not hold the public one. */
void ring_kem_export_public(const void *scheme, uint8_t *public_key, const void *prepared);
kem_status ring_kem_encapsulate(const void *scheme, uint8_t *ciphertext, uint8_t *shared_secret,
                                const uint8_t *public_key, const uint8_t *coins);
kem_status ring_kem_encapsulate_prepared(const void *scheme, uint8_t *ciphertext,
                                         uint8_t *shared_secret, const void *prepared,
                                         const uint8_t *coins);
kem_status ring_kem_decapsulate(const void *scheme, uint8_t *shared_secret,
                                const uint8_t *ciphertext, const void *prepared);

#define RING_KEM_CONSTRUCTION(family_setup)                                                        \
  {                                                                                                \
      .scheme_bytes = sizeof(ring_scheme),                                                         \
      .setup = family_setup,                                                                       \
      .generate = ring_kem_generate,                                                               \
      .prepare_public = ring_kem_prepare_public,                                                   \
      .prepare_secret = ring_kem_prepare_secret,                                                   \
      .export_secret = ring_kem_export_secret,                                                     \
      .export_public = ring_kem_export_public,                                                     \
      .encapsulate = ring_kem_encapsulate,                                                         \
      .encapsulate_prepared = ring_kem_encapsulate_prepared,                                       \
      .decapsulate = ring_kem_decapsulate,                                                         \
  }

#endif
