/*
 * The grid's own rounds on WebAssembly's SIMD, which has no AES instruction. Eight blocks, one from
 * each row, are held as eight bit planes: bit i of byte p of plane b is bit b of byte p of block i.
 *
 * ShiftRows is never carried out ("fixslicing"). After k skipped steps a column of the state runs
 * diagonally, k places to the right in each next row, and MixColumns and the key follow it there.
 * Eight skipped steps leave every byte where it belongs.
 */
#include "grid.h"
#include "sbox_circuit.h"
#include "simd/bytes_wasm128.h"

_Static_assert(AES_GRID_ROWS == 8 && AES_OWN_ROUNDS % 4 == 0, "The layout above needs both.");

/* The planes of eight copies of a block. */
INLINE void slice_copies(vec planes[8], vec bytes) {
  UNROLL
  for (int b = 7; b >= 0; b--) {
    planes[b] = vec_sign8(bytes);
    bytes = vec_add16(bytes, bytes);
  }
}

/* Turns eight blocks into planes, or back. */
INLINE void transpose_bits(vec v[8], const vec masks[3]) {
  UNROLL
  for (int step = 0; step < 3; step++) {
    int distance = 1 << step;
    UNROLL
    for (int i = 0; i < 8; i++) {
      if (!(i & distance)) {
        vec change = (vec_shr64(v[i], distance) ^ v[i + distance]) & masks[step];
        v[i + distance] ^= change;
        v[i] ^= vec_shl64(change, distance);
      }
    }
  }
}

static void slice_rounds(aes_grid *grid) {
  for (size_t skipped = 1; skipped <= AES_OWN_ROUNDS; skipped++) {
    struct aes_sliced_round *round = &grid->sliced_rounds[skipped - 1];
    const uint8_t *key = (const uint8_t *)&grid->round_keys[AES_SHARED_ROUNDS + skipped];
    uint8_t moved_key[16];
    for (size_t place = 0; place < 16; place++) {
      size_t row = place % 4, column = place / 4;
      /* MixColumns leaves a constant state as it is, so the key can add the S-box's constant. */
      moved_key[place] = key[4 * ((column - skipped * row) % 4) + row] ^ AES_SBOX_CONSTANT;
      for (size_t down = 1; down <= 2; down++) {
        round->below[down - 1][place] = 4 * ((column + skipped * down) % 4) + (row + down) % 4;
      }
    }
    slice_copies((vec *)round->key, vec_load(moved_key));
  }
}

/* Each byte a, with b, c and d below it, becomes x * (a + b) + b + (c + d). */
INLINE void mix_columns(vec planes[8], const struct aes_sliced_round *round) {
  vec one_below = vec_load(round->below[0]), two_below = vec_load(round->below[1]), sums[8];
  UNROLL
  for (int b = 0; b < 8; b++) {
    vec next = vec_swizzle(planes[b], one_below);
    sums[b] = planes[b] ^ next;
    planes[b] = next ^ vec_swizzle(sums[b], two_below);
  }
  UNROLL
  for (int b = 0; b < 8; b++) {
    planes[b] ^= sums[(b + 7) % 8];
  }
  planes[1] ^= sums[7]; /* x^8 = x^4 + x^3 + x + 1 */
  planes[3] ^= sums[7];
  planes[4] ^= sums[7];
}

INLINE void add_planes(vec planes[8], const void *addend) {
  UNROLL
  for (int b = 0; b < 8; b++) {
    planes[b] ^= vec_load((const vec *)addend + b);
  }
}

static NOINLINE void finish_rows(const aes_grid *grid, uint16_t *rows, size_t stride,
                                 const aes_block row_shares[AES_GRID_ROWS]) {
  const vec masks[3] = {vec_splat32(opaque(0x55555555)), vec_splat32(opaque(0x33333333)),
                        vec_splat32(opaque(0x0f0f0f0f))};
  vec row_planes[8];
  UNROLL
  for (int i = 0; i < 8; i++) {
    row_planes[i] = vec_load(&row_shares[i]);
  }
  transpose_bits(row_planes, masks);

  for (size_t j = 0; j < grid->blocks_per_row; j++) {
    vec planes[8];
    slice_copies(planes, vec_load(&grid->column_shares[j]));
    add_planes(planes, row_planes);
    const struct aes_sliced_round *round = grid->sliced_rounds;
    for (; round < &grid->sliced_rounds[AES_OWN_ROUNDS - 1]; round++) {
      sbox_without_constant(planes);
      mix_columns(planes, round);
      add_planes(planes, round->key);
    }
    sbox_without_constant(planes);
    add_planes(planes, round->key);
    transpose_bits(planes, masks);
    UNROLL
    for (int i = 0; i < 8; i++) {
      vec_store(rows + i * stride + 8 * j, planes[i]);
    }
  }
}
