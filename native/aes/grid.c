#include "grid.h"

#if defined(__AVX2__)
#define HARDWARE_AES
#include "simd/aes_x86.h"
#elif defined(__ARM_FEATURE_AES)
#define HARDWARE_AES
#include "simd/aes_arm.h"
#endif

#ifdef HARDWARE_AES
/* The state after the shared rounds, for the block that holds this row and column. */
INLINE aes_block shared_rounds(const aes_grid *grid, size_t row, size_t column) {
  block state = block_from32((uint32_t)(row | column << 16)) ^ block_load(&grid->round_keys[0]);
  state = block_aes_round(state, block_load(&grid->round_keys[1]));
  aes_block result;
  block_store(&result, block_aes_round(state, block_load(&grid->round_keys[2])));
  return result;
}
#else
static NOINLINE aes_block shared_rounds(const aes_grid *grid, size_t row, size_t column) {
  aes_block state = grid->round_keys[0];
  state.columns[0] ^= (uint32_t)(row | column << 16);
  for (size_t round = 1; round <= AES_SHARED_ROUNDS; round++) {
    state = aes_round_vartime(&grid->engine->tables, state, grid->round_keys[round]);
  }
  return state;
}
#endif

/* Each of these defines `finish_rows`, which runs the other rounds on every block of some rows. */
#if defined(HARDWARE_AES)
#include "grid_hardware.h"
#elif defined(__wasm_simd128__)
#include "grid_bitsliced.h"
#else
#include "grid_tables.h"
#endif

void aes_engine_setup(aes_engine *engine) {
  aes_compute_tables(&engine->tables);
#ifdef __AVX2__
  engine->has_vaes = processor_has_vaes();
#endif
}

void aes_grid_start_vartime(aes_grid *grid, const aes_engine *engine,
                            const uint8_t key[AES_KEY_BYTES], size_t width) {
  ASSERT(width % 16 == 0 && width <= AES_GRID_MAX_WIDTH);
  grid->engine = engine;
  grid->blocks_per_row = width / 8;
  aes_expand_key_vartime(&engine->tables, grid->round_keys, key);
  aes_block origin = shared_rounds(grid, 0, 0);
  for (size_t j = 0; j < grid->blocks_per_row; j++) {
    grid->column_shares[j] = aes_xor(shared_rounds(grid, 0, 8 * j), origin);
  }
#ifdef __wasm_simd128__
  slice_rounds(grid);
#endif
}

void aes_grid_rows_vartime(const aes_grid *grid, uint16_t *rows, size_t stride, size_t first_row) {
  aes_block row_shares[AES_GRID_ROWS];
  for (size_t i = 0; i < AES_GRID_ROWS; i++) {
    row_shares[i] = shared_rounds(grid, first_row + i, 0);
  }
  finish_rows(grid, rows, stride, row_shares);
}
