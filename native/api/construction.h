/* What a family implements: one `kem_construction` for each way of building a KEM. */
#ifndef LATTICE_CONSTRUCTION_H
#define LATTICE_CONSTRUCTION_H

#include "common.h"

/* Vector code may read this far past any argument, and write zeros this far past any output. */
#define KEM_SLACK_BYTES 32

/* Mirrored in src/backends/kernel.ts. */
typedef enum {
  KEM_OK,
  KEM_PUBLIC_KEY_UNREDUCED,
  KEM_SECRET_KEY_UNREDUCED,
  KEM_SECRET_KEY_HASH_MISMATCH,
  KEM_PUBLIC_KEY_SMALL_ORDER,
  KEM_CIPHERTEXT_SMALL_ORDER,
} kem_status;

/*
 * Sizes in bytes. A prepared key is the expanded form that operations work from. It holds no
 * pointer and has the same layout on every backend, so one backend can use another's.
 */
typedef struct {
  uint32_t seed, coins, public_key, secret_key, ciphertext, shared_secret;
  uint32_t prepared_public, prepared_secret;
  /* At least the stack that any one operation uses. This much is wiped after each. */
  uint32_t stack;
} kem_sizes;

/*
 * `scheme` is the construction's own struct, which `setup` fills with tables and nothing changes
 * afterwards. Arguments are 32-byte aligned, do not overlap, and are private to the call.
 */
typedef struct {
  size_t scheme_bytes;
  /* `parameters` is a row from src/families/, and `scheme` starts out zeroed. */
  void (*setup)(void *scheme, kem_sizes *sizes, const uint16_t *parameters);
  void (*generate)(const void *scheme, uint8_t *public_key, void *prepared_secret,
                   const uint8_t *seed);
  kem_status (*prepare_public)(const void *scheme, void *prepared_public,
                               const uint8_t *public_key);
  kem_status (*prepare_secret)(const void *scheme, void *prepared_secret,
                               const uint8_t *secret_key);
  void (*export_secret)(const void *scheme, uint8_t *secret_key, const void *prepared_secret);
  kem_status (*encapsulate)(const void *scheme, uint8_t *ciphertext, uint8_t *shared_secret,
                            const uint8_t *public_key, const uint8_t *coins);
  kem_status (*encapsulate_prepared)(const void *scheme, uint8_t *ciphertext,
                                     uint8_t *shared_secret, const void *prepared_public,
                                     const uint8_t *coins);
  kem_status (*decapsulate)(const void *scheme, uint8_t *shared_secret, const uint8_t *ciphertext,
                            const void *prepared_secret);
} kem_construction;

#endif
