#include "aes.h"

/* Multiplies by x in GF(2^8), modulo x^8 + x^4 + x^3 + x + 1. */
static uint32_t times_x(uint32_t element) {
  return element << 1 ^ (element >> 7) * 0x11b;
}

static uint8_t affine_map(uint32_t element) {
  uint32_t sum = element ^ element << 1 ^ element << 2 ^ element << 3 ^ element << 4;
  return (uint8_t)(sum ^ sum >> 8 ^ AES_SBOX_CONSTANT);
}

void aes_compute_tables(aes_tables *tables) {
  /* x + 1 generates the 255 non-zero elements, so its i-th and (255 - i)-th powers are inverses. */
  uint8_t powers[256];
  powers[0] = 1;
  for (size_t i = 1; i < 256; i++) {
    powers[i] = (uint8_t)(times_x(powers[i - 1]) ^ powers[i - 1]);
  }
  tables->sbox[0] = affine_map(0);
  for (size_t i = 0; i < 255; i++) {
    tables->sbox[powers[i]] = affine_map(powers[255 - i]);
  }

  for (size_t i = 0; i < 256; i++) {
    uint32_t once = tables->sbox[i], twice = times_x(once);
    uint32_t column = twice | once << 8 | once << 16 | (twice ^ once) << 24;
    for (size_t row = 0; row < 4; row++) {
      tables->mixed[row][i] = column;
      column = column << 8 | column >> 24;
    }
  }
}

void aes_expand_key_vartime(const aes_tables *tables, aes_block round_keys[AES_ROUNDS + 1],
                            const uint8_t key[AES_KEY_BYTES]) {
  __builtin_memcpy(round_keys, key, AES_KEY_BYTES);
  uint32_t constant = 1;
  for (size_t round = 1; round <= AES_ROUNDS; round++, constant = times_x(constant)) {
    const uint32_t *previous = round_keys[round - 1].columns;
    uint32_t word = constant;
    for (size_t row = 0; row < 4; row++) {
      word ^= (uint32_t)tables->sbox[previous[3] >> 8 * ((row + 1) % 4) & 0xff] << 8 * row;
    }
    for (size_t column = 0; column < 4; column++) {
      word ^= previous[column];
      round_keys[round].columns[column] = word;
    }
  }
}
