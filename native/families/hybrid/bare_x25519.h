/*
 * X25519 in the shape of a KEM: the ciphertext is an ephemeral public key, and the secret is the
 * unhashed result. It is safe only as half of a hybrid. Every argument is 32 bytes, and a prepared
 * key is the key itself. These are the members of its `kem_construction`, on a `base_table`.
 */
#ifndef LATTICE_BARE_X25519_H
#define LATTICE_BARE_X25519_H

#include "api/construction.h"
#include "x25519/x25519.h"

void bare_x25519_generate(const void *table, uint8_t *public_key, void *prepared_secret,
                          const uint8_t *seed);
kem_status bare_x25519_prepare_public(const void *table, void *prepared_public,
                                      const uint8_t *public_key);
kem_status bare_x25519_encapsulate(const void *table, uint8_t *ciphertext, uint8_t *shared_secret,
                                   const uint8_t *public_key, const uint8_t *coins);
kem_status bare_x25519_decapsulate(const void *table, uint8_t *shared_secret,
                                   const uint8_t *ciphertext, const void *prepared_secret);

#endif
