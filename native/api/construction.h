/* What a family implements: one `kem_construction` for each way of building a KEM. */
#ifndef LATTICE_CONSTRUCTION_H
#define LATTICE_CONSTRUCTION_H

#include "common.h"

/* Vector code may read this far past any argument, and write zeros this far past any output. */
#define KEM_SLACK_BYTES 32

/* Mirrored in src/core/kernel.ts. */
typedef enum {
  KEM_OK,
  KEM_PUBLIC_KEY_UNREDUCED,
  KEM_SECRET_KEY_UNREDUCED,
  KEM_SECRET_KEY_HASH_MISMATCH,
  KEM_PUBLIC_KEY_SMALL_ORDER,
  KEM_CIPHERTEXT_SMALL_ORDER,
  KEM_PUBLIC_KEY_OFF_CURVE,
  KEM_CIPHERTEXT_OFF_CURVE,
  KEM_NO_SCALAR, /* no piece of the coins is a scalar of the curve */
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
  /* What `precompute` writes. */
  uint32_t table;
} kem_sizes;

/* The most jobs that a group kernel takes. So many fill every lane of every build. */
#define KEM_GROUP 8

/* What all the jobs of a group do. */
typedef enum { JOB_ENCAPSULATE, JOB_ENCAPSULATE_PREPARED, JOB_DECAPSULATE } kem_job_kind;

/* The arguments of one call in a group. Jobs may share what they only read. */
typedef struct {
  const uint8_t *key;
  const uint8_t *coins; /* only read by an encapsulation */
  const void *table;    /* null unless the key is precomputed */
  uint8_t *ciphertext, *shared_secret;
  kem_status status;
} kem_job;

/*
 * Gives each of 2 to KEM_GROUP jobs the outputs and status that it would get alone. Returns how much
 * stack it may have used beyond the scheme's `stack`.
 */
typedef size_t kem_group_kernel(const void *scheme, kem_job_kind kind, kem_job *jobs, size_t count);

/* Two lanes gain too little to be worth their download, so WebAssembly links no group kernel. */
#ifdef __wasm__
#define GROUP_KERNEL(function) (false ? function : NULL)
#else
#define GROUP_KERNEL(function) function
#endif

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

  /* The rest may be null. This one is for every scheme whose keys are reusable. */
  void (*export_public)(const void *scheme, uint8_t *public_key, const void *prepared_secret);
  /*
   * Expands a public key that `prepare_public` accepts into a table. A table is public, so it is
   * neither copied nor wiped around a call, and its layout may differ between backends.
   */
  void (*precompute)(const void *scheme, void *table, const uint8_t *public_key);
  /* These two give the same bytes as their plain forms, given the table of the same key. */
  kem_status (*encapsulate_precomputed)(const void *scheme, uint8_t *ciphertext,
                                        uint8_t *shared_secret, const void *prepared_public,
                                        const uint8_t *coins, const void *table);
  kem_status (*decapsulate_precomputed)(const void *scheme, uint8_t *shared_secret,
                                        const uint8_t *ciphertext, const void *prepared_secret,
                                        const void *table);
  /* Makes a key with fresh secrets around the public seed of the table's key. */
  void (*generate_precomputed)(const void *scheme, uint8_t *public_key, void *prepared_secret,
                               const uint8_t *seed, const void *table);
  /* Runs several calls side by side. Without it, they run one after the other. */
  kem_group_kernel *run_group;
} kem_construction;

#endif
