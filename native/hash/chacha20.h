/* The ChaCha20 keystream. Its block counter has 32 bits, and must not wrap. */
#ifndef LATTICE_CHACHA20_H
#define LATTICE_CHACHA20_H

#include "simd/simd.h"

/* Each lane computes one 64-byte block. */
#define CHACHA20_BATCH_BYTES (64 * LANES32)
#define CHACHA20_COUNTER_WORD 12

/* `position` is the first block's counter and then a 12-byte nonce, as in RFC 8439. */
void chacha20_start(vec state[16], const uint8_t key[32], const uint8_t position[16]);

/* Keeps the steps of a round in the order written. V8's code is a tenth slower in clang's order. */
INLINE vec chacha20_in_order(vec v) {
#ifdef __wasm_simd128__
  __asm__ volatile("" : "+r"(v));
#endif
  return v;
}

/* One round, on the columns or on the diagonals. Its four quarters advance together. */
INLINE void chacha20_round(vec x[16], bool diagonal) {
  /* Each step adds the second row to the first, and mixes that into the third with a rotation. */
  static const int steps[4][4] = {{0, 1, 3, 16}, {2, 3, 1, 12}, {0, 1, 3, 8}, {2, 3, 1, 7}};
#define WORD(n) x[4 * steps[step][n] + (i + diagonal * steps[step][n]) % 4]
  UNROLL
  for (int step = 0; step < 4; step++) {
    UNROLL
    for (int i = 0; i < 4; i++) {
      WORD(0) = chacha20_in_order(vec_add32(WORD(0), WORD(1)));
    }
    UNROLL
    for (int i = 0; i < 4; i++) {
      WORD(2) = chacha20_in_order(vec_rotl32(vec_xor(WORD(2), WORD(0)), steps[step][3]));
    }
  }
#undef WORD
}

/*
 * Turns `x`, which is `state` after twenty rounds, into a batch of keystream. Writes that to `out`,
 * or with `mixes` xors it in, and moves `state` on to the next batch.
 */
INLINE void chacha20_finish(uint8_t out[CHACHA20_BATCH_BYTES], vec x[16], vec state[16],
                            bool mixes) {
  UNROLL
  for (int i = 0; i < 16; i += 4) {
    UNROLL
    for (int j = i; j < i + 4; j++) {
      x[j] = vec_add32(x[j], state[j]);
    }
    vec_transpose32(x + i);
    UNROLL
    for (int block = 0; block < 4; block++) {
      uint8_t *at = out + 64 * block + 4 * i;
      vec data = mixes ? vec_load_halves(at, 4 * 64) : vec_zero();
      vec_store_halves(at, 4 * 64, vec_xor(data, x[i + block]));
    }
  }
  state[CHACHA20_COUNTER_WORD] = vec_add32(state[CHACHA20_COUNTER_WORD], vec_splat32(LANES32));
}

/* With Bernstein's 64-bit nonce, from block 0. The length is rounded up to whole batches. */
void chacha20_stream(uint8_t *out, size_t length, const uint8_t key[32], uint64_t nonce);

#endif
