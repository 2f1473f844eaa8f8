/* Functions of byte strings, for what is put together outside the kernels. */
#ifndef LATTICE_API_HASH_H
#define LATTICE_API_HASH_H

#include "common.h"

typedef enum { KEM_SHAKE128, KEM_SHAKE256, KEM_SHA3_256, KEM_SHA3_512, KEM_HASHES } kem_hash_name;

/* Replaces the start of `io` by its hash, and wipes the stack that this used. */
void kem_hash(uint8_t *io, kem_hash_name name, size_t input_length, size_t output_length);

#endif
