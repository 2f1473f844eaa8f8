/* The ChaCha20 keystream. Its block counter has 32 bits, and must not wrap. */
#ifndef LATTICE_CHACHA20_H
#define LATTICE_CHACHA20_H

#include "simd/simd.h"

/* Each lane computes one 64-byte block. */
#define CHACHA20_BATCH_BYTES (64 * LANES32)

/* `position` is the first block's counter and then a 12-byte nonce, as in RFC 8439. */
void chacha20_start(vec state[16], const uint8_t key[32], const uint8_t position[16]);

void chacha20_next(uint8_t out[CHACHA20_BATCH_BYTES], vec state[16]);

/* With Bernstein's 64-bit nonce, from block 0. The length is rounded up to whole batches. */
void chacha20_stream(uint8_t *out, size_t length, const uint8_t key[32], uint64_t nonce);

#endif
