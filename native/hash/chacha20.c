#include "chacha20.h"

static NOINLINE void next_batch(uint8_t out[CHACHA20_BATCH_BYTES], vec state[16]) {
  vec x[16];
  UNROLL
  for (int i = 0; i < 16; i++) {
    x[i] = state[i];
  }
  for (int round = 0; round < 20; round += 2) {
    chacha20_round(x, false);
    chacha20_round(x, true);
  }
  chacha20_finish(out, x, state, false);
}

void chacha20_start(vec state[16], const uint8_t key[32], const uint8_t position[16]) {
  static const uint32_t lane_numbers[8] = {0, 1, 2, 3, 4, 5, 6, 7};
  uint32_t first_block[16];
  __builtin_memcpy(first_block, "expand 32-byte k", 16);
  __builtin_memcpy(first_block + 4, key, 32);
  __builtin_memcpy(first_block + CHACHA20_COUNTER_WORD, position, 16);
  for (int i = 0; i < 16; i++) {
    state[i] = vec_splat32(first_block[i]);
  }
  state[CHACHA20_COUNTER_WORD] = vec_add32(state[CHACHA20_COUNTER_WORD], vec_load(lane_numbers));
}

void chacha20_stream(uint8_t *out, size_t length, const uint8_t key[32], uint64_t nonce) {
  const uint64_t position[2] = {0, nonce};
  vec state[16];
  chacha20_start(state, key, (const uint8_t *)position);
  for (size_t done = 0; done < length; done += CHACHA20_BATCH_BYTES) {
    next_batch(out + done, state);
  }
}
