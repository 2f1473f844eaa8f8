/*
 * Any two constructions side by side, with nothing hashed. Each argument is the first half's
 * followed by the second's, except that a prepared key has the second's first, padded to 32 bytes.
 *
 * The first half's sizes are multiples of 32, and it always runs first, so it may write zeros past
 * its outputs. The second may not, and only the second's `precompute` is used.
 */
#ifndef LATTICE_PAIR_H
#define LATTICE_PAIR_H

#include "api/construction.h"

typedef struct {
  const kem_construction *kem;
  kem_sizes sizes;
  size_t offset; /* of its own scheme, from the start of the pair's */
} pair_half;

/* The start of a pair's scheme. Those of the halves follow. */
typedef struct {
  pair_half first, second;
  const char *label; /* for hashed_pair.h */
  size_t label_bytes;
} ALIGNED pair_scheme;

#define PAIR_PADDED(bytes) (((bytes) + 31) & ~31u)

/* `scheme_bytes` of a pair, from the types of its halves' schemes. */
#define PAIR_SCHEME_BYTES(first, second)                                                           \
  (sizeof(pair_scheme) + PAIR_PADDED(sizeof(first)) + sizeof(second))

void pair_setup(pair_scheme *pair, kem_sizes *sizes, const kem_construction *first,
                const uint16_t *first_parameters, const kem_construction *second,
                const uint16_t *second_parameters);

void pair_generate(const void *scheme, uint8_t *public_key, void *prepared, const uint8_t *seed);
kem_status pair_prepare_public(const void *scheme, void *prepared, const uint8_t *public_key);
kem_status pair_prepare_secret(const void *scheme, void *prepared, const uint8_t *secret_key);
void pair_export_secret(const void *scheme, uint8_t *secret_key, const void *prepared);
void pair_export_public(const void *scheme, uint8_t *public_key, const void *prepared);
kem_status pair_encapsulate(const void *scheme, uint8_t *ciphertext, uint8_t *shared_secret,
                            const uint8_t *public_key, const uint8_t *coins);
kem_status pair_encapsulate_prepared(const void *scheme, uint8_t *ciphertext,
                                     uint8_t *shared_secret, const void *prepared,
                                     const uint8_t *coins);
kem_status pair_decapsulate(const void *scheme, uint8_t *shared_secret, const uint8_t *ciphertext,
                            const void *prepared);
void pair_precompute(const void *scheme, void *table, const uint8_t *public_key);
/* The table may be null. */
kem_status pair_encapsulate_precomputed(const void *scheme, uint8_t *ciphertext,
                                        uint8_t *shared_secret, const void *prepared,
                                        const uint8_t *coins, const void *table);
kem_group_kernel pair_run_group;

/* Every member of a `kem_construction` after `setup`, from the functions with this prefix. */
#define PAIR_OPERATIONS(prefix)                                                                    \
  .generate = prefix##_generate, .prepare_public = pair_prepare_public,                            \
  .prepare_secret = prefix##_prepare_secret, .export_secret = prefix##_export_secret,              \
  .export_public = prefix##_export_public, .encapsulate = prefix##_encapsulate,                    \
  .encapsulate_prepared = prefix##_encapsulate_prepared, .decapsulate = prefix##_decapsulate,      \
  .precompute = pair_precompute, .encapsulate_precomputed = prefix##_encapsulate_precomputed,      \
  .run_group = GROUP_KERNEL(prefix##_run_group)

#endif
