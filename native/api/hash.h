/* Functions of byte strings, for what is put together outside the kernels. */
#ifndef LATTICE_API_HASH_H
#define LATTICE_API_HASH_H

#include "common.h"

/* Mirrored in src/hpke/kernels.ts. */
typedef enum {
  KEM_SHAKE128,
  KEM_SHAKE256,
  KEM_SHA3_256,
  KEM_SHA3_512,
  KEM_KECCAK_HASHES,
  /* The rest trap in a build without native/hpke/, whose kernels.c lays out their `io`. */
  KEM_HMAC_SHA256 = KEM_KECCAK_HASHES,
  KEM_HMAC_SHA384,
  KEM_HMAC_SHA512,
  KEM_CHACHA20_SEAL,
  KEM_CHACHA20_OPEN,
  KEM_POLY1305,
  KEM_HASHES
} kem_hash_name;

/*
 * Replaces the start of `io` by its hash, and wipes the stack that this used. `io` needs no
 * alignment, and no more bytes than the greater length.
 */
void kem_hash(uint8_t *io, kem_hash_name name, size_t input_length, size_t output_length);

/* `kem_hash`, for the names from KEM_KECCAK_HASHES on. */
void hpke_kernel(uint8_t *io, kem_hash_name name, size_t input_length, size_t output_length);

#endif
