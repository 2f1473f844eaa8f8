/* The steps of ChaCha20-Poly1305 (RFC 8439), which src/hpke/chacha20-poly1305.ts puts together. */
#ifndef LATTICE_HPKE_CIPHER_H
#define LATTICE_HPKE_CIPHER_H

#include "api/hash.h"
#include "hash/poly1305.h"

/* A long message passes through `data` in pieces. Each but the last is whole 64-byte blocks. */
typedef struct {
  uint8_t key[32];
  uint8_t position[16]; /* the first block's counter, then the nonce */
  uint8_t mac_key[32];
  uint8_t tag[16];
  uint8_t sum[POLY1305_SUM_BYTES]; /* starts as zeros */
  uint8_t padding[32 - POLY1305_SUM_BYTES];
  uint8_t data[];
} cipher_io;

/*
 * Adds the data to the sum, and writes the tag of all the data so far. KEM_CHACHA20_SEAL encrypts
 * it first, KEM_CHACHA20_OPEN decrypts it afterwards, and KEM_POLY1305 leaves it as it is.
 */
void cipher_run(cipher_io *io, kem_hash_name name, size_t length);

#endif
