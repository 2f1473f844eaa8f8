/*
 * AES-128 (FIPS 197) by table look-up. Addresses depend on the key and the data, so both must be
 * PUBLIC. A block is four little-endian words, one for each column of the state.
 */
#ifndef LATTICE_AES_H
#define LATTICE_AES_H

#include "common.h"

#define AES_KEY_BYTES 16
#define AES_ROUNDS 10
#define AES_SBOX_CONSTANT 0x63

typedef struct {
  uint32_t columns[4];
} aes_block;

typedef struct {
  /* mixed[r][x] is what byte x in row r adds to its column, through SubBytes and MixColumns. */
  uint32_t mixed[4][256];
  uint8_t sbox[256];
} aes_tables;

void aes_compute_tables(aes_tables *tables);

void aes_expand_key_vartime(const aes_tables *tables, aes_block round_keys[AES_ROUNDS + 1],
                            const uint8_t key[AES_KEY_BYTES]);

/* The byte that ShiftRows brings to this place. */
INLINE uint32_t aes_shifted_byte(aes_block state, int row, int column) {
  return state.columns[(column + row) % 4] >> 8 * row & 0xff;
}

INLINE aes_block aes_round_vartime(const aes_tables *tables, aes_block state, aes_block key) {
  UNROLL
  for (int i = 0; i < 16; i++) {
    key.columns[i % 4] ^= tables->mixed[i / 4][aes_shifted_byte(state, i / 4, i % 4)];
  }
  return key;
}

INLINE aes_block aes_last_round_vartime(const aes_tables *tables, aes_block state, aes_block key) {
  UNROLL
  for (int i = 0; i < 16; i++) {
    key.columns[i % 4] ^= (uint32_t)tables->sbox[aes_shifted_byte(state, i / 4, i % 4)]
                          << 8 * (i / 4);
  }
  return key;
}

INLINE aes_block aes_xor(aes_block a, aes_block b) {
  UNROLL
  for (int i = 0; i < 4; i++) {
    a.columns[i] ^= b.columns[i];
  }
  return a;
}

#endif
