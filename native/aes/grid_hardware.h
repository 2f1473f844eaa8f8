/* The grid's own rounds in hardware. A block from each row is in flight, to hide their latency. */
#include "grid.h"

/* Defines the loop for a type of register, whose operations are named after it. */
#define DEFINE_FINISH_ROWS(name, type, load_repeated)                                              \
  static NOINLINE void name(const aes_grid *grid, uint16_t *rows, size_t stride,                   \
                            const aes_block row_shares[AES_GRID_ROWS]) {                           \
    for (size_t j = 0; j < grid->blocks_per_row; j += sizeof(type) / sizeof(aes_block)) {          \
      type states[AES_GRID_ROWS], column_share = type##_load(&grid->column_shares[j]);             \
      UNROLL                                                                                       \
      for (size_t i = 0; i < AES_GRID_ROWS; i++) {                                                 \
        states[i] = load_repeated(&row_shares[i]) ^ column_share;                                  \
      }                                                                                            \
      UNROLL                                                                                       \
      for (size_t round = AES_SHARED_ROUNDS + 1; round < AES_ROUNDS; round++) {                    \
        type key = load_repeated(&grid->round_keys[round]);                                        \
        UNROLL                                                                                     \
        for (size_t i = 0; i < AES_GRID_ROWS; i++) {                                               \
          states[i] = type##_aes_round(states[i], key);                                            \
        }                                                                                          \
      }                                                                                            \
      type key = load_repeated(&grid->round_keys[AES_ROUNDS]);                                     \
      UNROLL                                                                                       \
      for (size_t i = 0; i < AES_GRID_ROWS; i++) {                                                 \
        type##_store(rows + i * stride + 8 * j, type##_aes_last_round(states[i], key));            \
      }                                                                                            \
    }                                                                                              \
  }

#ifdef __AVX2__
DEFINE_FINISH_ROWS(finish_rows_aes_ni, block, block_load)
DEFINE_FINISH_ROWS(finish_rows_vaes, vec, vec_broadcast_block)

INLINE void finish_rows(const aes_grid *grid, uint16_t *rows, size_t stride,
                        const aes_block row_shares[AES_GRID_ROWS]) {
  (grid->engine->has_vaes ? finish_rows_vaes : finish_rows_aes_ni)(grid, rows, stride, row_shares);
}
#else
DEFINE_FINISH_ROWS(finish_rows, block, block_load)
#endif
