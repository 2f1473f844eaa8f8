/*
 * A grid of 16-bit entries from AES-128 under a PUBLIC key: entries j to j + 7 of row i, for j a
 * multiple of 8, are the encryption of the block of 16-bit words (i, j, 0, 0, 0, 0, 0, 0).
 *
 * The first ShiftRows sends the four bytes of i and j to four different columns, so every S-box of
 * the first two rounds sees at most one of them. The state after those rounds is therefore a share
 * that depends on i, XOR a share that depends on j, and each block needs only eight more rounds.
 */
#ifndef LATTICE_AES_GRID_H
#define LATTICE_AES_GRID_H

#include "aes.h"

#define AES_GRID_MAX_WIDTH 1344
#define AES_GRID_ROWS 8 /* made by one call */
#define AES_SHARED_ROUNDS 2
#define AES_OWN_ROUNDS (AES_ROUNDS - AES_SHARED_ROUNDS)

/* What does not depend on the key. */
typedef struct {
  aes_tables tables;
  bool has_vaes;
} aes_engine;

typedef struct {
  aes_block column_shares[AES_GRID_MAX_WIDTH / 8] ALIGNED;
  aes_block round_keys[AES_ROUNDS + 1];
#ifdef __wasm_simd128__
  struct aes_sliced_round {
    uint8_t key[8][16];   /* each bit of the round key, as a byte mask */
    uint8_t below[2][16]; /* swizzles that fetch the bytes one and two rows down each column */
  } sliced_rounds[AES_OWN_ROUNDS];
#endif
  const aes_engine *engine;
  size_t blocks_per_row;
} aes_grid;

void aes_engine_setup(aes_engine *engine);

/* `width` is the number of entries in a row, a multiple of 16. */
void aes_grid_start_vartime(aes_grid *grid, const aes_engine *engine,
                            const uint8_t key[AES_KEY_BYTES], size_t width);

/* Writes AES_GRID_ROWS rows, `stride` entries apart. */
void aes_grid_rows_vartime(const aes_grid *grid, uint16_t *rows, size_t stride, size_t first_row);

#endif
