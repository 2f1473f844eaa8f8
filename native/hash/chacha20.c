#include "chacha20.h"

#define COUNTER_WORD 12

INLINE void quarter_round(vec x[16], int a, int b, int c, int d) {
  x[a] = vec_add32(x[a], x[b]);
  x[d] = vec_rotl32(vec_xor(x[d], x[a]), 16);
  x[c] = vec_add32(x[c], x[d]);
  x[b] = vec_rotl32(vec_xor(x[b], x[c]), 12);
  x[a] = vec_add32(x[a], x[b]);
  x[d] = vec_rotl32(vec_xor(x[d], x[a]), 8);
  x[c] = vec_add32(x[c], x[d]);
  x[b] = vec_rotl32(vec_xor(x[b], x[c]), 7);
}

NOINLINE void chacha20_next(uint8_t out[CHACHA20_BATCH_BYTES], vec start[16]) {
  vec x[16];
  UNROLL
  for (int i = 0; i < 16; i++) {
    x[i] = start[i];
  }
  for (int round = 0; round < 20; round += 2) {
    UNROLL
    for (int i = 0; i < 4; i++) {
      quarter_round(x, i, 4 + i, 8 + i, 12 + i);
    }
    UNROLL
    for (int i = 0; i < 4; i++) {
      quarter_round(x, i, 4 + (i + 1) % 4, 8 + (i + 2) % 4, 12 + (i + 3) % 4);
    }
  }
  UNROLL
  for (int i = 0; i < 16; i += 4) {
    UNROLL
    for (int j = i; j < i + 4; j++) {
      x[j] = vec_add32(x[j], start[j]);
    }
    vec_transpose32(x + i);
    UNROLL
    for (int block = 0; block < 4; block++) {
      vec_store_halves(out + 64 * block + 4 * i, 4 * 64, x[i + block]);
    }
  }
  start[COUNTER_WORD] = vec_add32(start[COUNTER_WORD], vec_splat32(LANES32));
}

void chacha20_start(vec state[16], const uint8_t key[32], const uint8_t position[16]) {
  static const uint32_t lane_numbers[8] = {0, 1, 2, 3, 4, 5, 6, 7};
  uint32_t first_block[16];
  __builtin_memcpy(first_block, "expand 32-byte k", 16);
  __builtin_memcpy(first_block + 4, key, 32);
  __builtin_memcpy(first_block + COUNTER_WORD, position, 16);
  for (int i = 0; i < 16; i++) {
    state[i] = vec_splat32(first_block[i]);
  }
  state[COUNTER_WORD] = vec_add32(state[COUNTER_WORD], vec_load(lane_numbers));
}

void chacha20_stream(uint8_t *out, size_t length, const uint8_t key[32], uint64_t nonce) {
  const uint64_t position[2] = {0, nonce};
  vec state[16];
  chacha20_start(state, key, (const uint8_t *)position);
  for (size_t done = 0; done < length; done += CHACHA20_BATCH_BYTES) {
    chacha20_next(out + done, state);
  }
}
