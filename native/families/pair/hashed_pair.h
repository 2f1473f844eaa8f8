/*
 * A pair between a seed expander and a hash: the framework of X-Wing
 * (draft-connolly-cfrg-xwing-kem-10), which draft-irtf-cfrg-concrete-hybrid-kems applies to other
 * curves. The secret key is a 32-byte seed. The second half is a curve in the shape of a KEM, whose
 * prepared public key is the key itself.
 */
#ifndef LATTICE_HASHED_PAIR_H
#define LATTICE_HASHED_PAIR_H

#include "pair.h"

/* Follows `pair_setup`. The label is a constant. */
void hashed_pair_setup(pair_scheme *pair, kem_sizes *sizes, const char *label, size_t label_bytes);

void hashed_pair_generate(const void *scheme, uint8_t *public_key, void *prepared,
                          const uint8_t *seed);
kem_status hashed_pair_prepare_secret(const void *scheme, void *prepared,
                                      const uint8_t *secret_key);
void hashed_pair_export_secret(const void *scheme, uint8_t *secret_key, const void *prepared);
void hashed_pair_export_public(const void *scheme, uint8_t *public_key, const void *prepared);
kem_status hashed_pair_encapsulate(const void *scheme, uint8_t *ciphertext, uint8_t *shared_secret,
                                   const uint8_t *public_key, const uint8_t *coins);
kem_status hashed_pair_encapsulate_prepared(const void *scheme, uint8_t *ciphertext,
                                            uint8_t *shared_secret, const void *prepared,
                                            const uint8_t *coins);
kem_status hashed_pair_encapsulate_precomputed(const void *scheme, uint8_t *ciphertext,
                                               uint8_t *shared_secret, const void *prepared,
                                               const uint8_t *coins, const void *table);
kem_status hashed_pair_decapsulate(const void *scheme, uint8_t *shared_secret,
                                   const uint8_t *ciphertext, const void *prepared);
kem_group_kernel hashed_pair_run_group;

#endif
