/* The ChaCha20 keystream, with Bernstein's 64-bit nonce and a block counter from 0. */
#ifndef LATTICE_CHACHA20_H
#define LATTICE_CHACHA20_H

#include "simd/simd.h"

/* Each lane computes one 64-byte block, and lengths are rounded up to this. */
#define CHACHA20_BATCH_BYTES (64 * LANES32)

void chacha20_stream(uint8_t *out, size_t length, const uint8_t key[32], uint64_t nonce);

#endif
