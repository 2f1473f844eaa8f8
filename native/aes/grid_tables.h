/* The grid's own rounds without vectors: one block at a time, by table look-up. */
#include "grid.h"

static NOINLINE void finish_rows(const aes_grid *grid, uint16_t *rows, size_t stride,
                                 const aes_block row_shares[AES_GRID_ROWS]) {
  const aes_tables *tables = &grid->engine->tables;
  for (size_t i = 0; i < AES_GRID_ROWS; i++) {
    for (size_t j = 0; j < grid->blocks_per_row; j++) {
      aes_block state = aes_xor(row_shares[i], grid->column_shares[j]);
      UNROLL
      for (size_t round = AES_SHARED_ROUNDS + 1; round < AES_ROUNDS; round++) {
        state = aes_round_vartime(tables, state, grid->round_keys[round]);
      }
      state = aes_last_round_vartime(tables, state, grid->round_keys[AES_ROUNDS]);
      __builtin_memcpy(rows + i * stride + 8 * j, &state, sizeof state);
    }
  }
}
