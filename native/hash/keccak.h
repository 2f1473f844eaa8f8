/* SHA-3 and SHAKE (FIPS 202), one state at a time. keccak_batch.h runs several at once. */
#ifndef LATTICE_KECCAK_H
#define LATTICE_KECCAK_H

#include "common.h"

#define SHAKE128_RATE 168
#define SHAKE256_RATE 136

/* The rate in bytes, and above it the domain bits with the first bit of padding. */
typedef enum {
  SHAKE128 = SHAKE128_RATE | 0x1f << 8,
  SHAKE256 = SHAKE256_RATE | 0x1f << 8,
  SHA3_256 = 136 | 0x06 << 8,
  SHA3_512 = 72 | 0x06 << 8,
} keccak_mode;

INLINE size_t keccak_rate(keccak_mode mode) {
  return mode & 0xff;
}

void keccak_permute(uint64_t state[25]);

/*
 * XORs the next block of input into a state whose words lie `stride` apart. If less than a block is
 * left, it is the last and gets padded.
 */
void keccak_absorb_block(uint64_t *state, size_t stride, keccak_mode mode, const uint8_t *input,
                         size_t length);

/*
 * Starts a stream. Each `keccak_permute` after this leaves a block of output at the state's start.
 */
void keccak_absorb(uint64_t state[25], keccak_mode mode, const uint8_t *input, size_t length);

/* Any lengths. The output may overlap the input. */
void keccak_hash(keccak_mode mode, uint8_t *output, size_t output_length, const uint8_t *input,
                 size_t input_length);

#endif
