/* HMAC (RFC 2104) on SHA-256, SHA-384 and SHA-512 (FIPS 180-4). */
#ifndef LATTICE_SHA2_H
#define LATTICE_SHA2_H

#include "common.h"

/* A shorter key is padded with zeros, which leaves its HMAC the same. */
#define HMAC_KEY_BYTES 64

/* `digest_bytes` is 32, 48 or 64, and picks the hash. The rest of `digest` may be overwritten. */
void hmac_sha2(uint8_t digest[64], size_t digest_bytes, const uint8_t key[HMAC_KEY_BYTES],
               const uint8_t *message, size_t length);

#endif
