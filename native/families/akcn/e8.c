#include "e8.h"
#include "ring/pack.h"

#define COORDINATES 8
#define BLOCK_BITS 4

/* z H mod 2, for the paper's generator matrix H. Bit j of the codeword is coordinate j. */
INLINE unsigned codeword(unsigned z) {
  return (z & 1 ? 0x0f : 0) ^ (z & 2 ? 0x3c : 0) ^ (z & 4 ? 0xf0 : 0) ^ (z & 8 ? 0xaa : 0);
}

/* Sixteen neighbouring blocks have each coordinate in a run of 16, so each lane takes one block. */
static void find_coordinates(size_t at[COORDINATES], size_t block, size_t n) {
  size_t position = 128 * (block / 16) + block % 16;
  UNROLL
  for (size_t j = 0; j < COORDINATES; j++) {
    at[j] = position;
    position += 208;
    position -= position >= n ? n : 0;
  }
}

NOINLINE void e8_add(const ring *r, int16_t *poly, const uint8_t *message) {
  const size_t blocks = r->n / COORDINATES;
  const vec half = vec_shr16(r->mod.q, 1);
  for (size_t block = 0; block < blocks; block += LANES16) {
    size_t at[COORDINATES];
    vec bit[BLOCK_BITS];
    find_coordinates(at, block, r->n);
    UNROLL
    for (size_t k = 0; k < BLOCK_BITS; k++) {
      bit[k] = vec_and(load_bit_masks(message + (block + k * blocks) / 8), half);
    }
    UNROLL
    for (size_t j = 0; j < COORDINATES; j++) {
      vec encoded = vec_zero();
      UNROLL
      for (size_t k = 0; k < BLOCK_BITS; k++) {
        encoded = codeword(1u << k) >> j & 1 ? vec_xor(encoded, bit[k]) : encoded;
      }
      vec_store(poly + at[j], vec_add16(vec_load(poly + at[j]), encoded));
    }
  }
}

/*
 * Algorithm 3 decodes two cosets with conditional steps; this tries all 16 codewords, and differs
 * from it only at or next to a tie. A coordinate at distance d from 0 costs d as a zero and
 * floor(q / 2) - d as a one. The least sum is the least Euclidean distance, and needs no squares.
 */
NOINLINE void e8_decode(const ring *r, uint8_t *message, const int16_t *poly) {
  const size_t blocks = r->n / COORDINATES;
  const vec q = r->mod.q, half = vec_shr16(q, 1);
  ASSERT(within(poly, r->n, 0, (int32_t)r->field.q - 1));
  for (size_t block = 0; block < blocks; block += LANES16) {
    size_t at[COORDINATES];
    find_coordinates(at, block, r->n);
    /* Costs reach 4q, so they count from -2^15 to compare as signed numbers. */
    vec zero_cost = vec_splat16(0x8000), extra[COORDINATES];
    UNROLL
    for (size_t j = 0; j < COORDINATES; j++) {
      vec w = vec_load(poly + at[j]), distance = vec_min16(w, vec_sub16(q, w));
      zero_cost = vec_add16(zero_cost, distance);
      extra[j] = vec_sub16(half, vec_shl16(distance, 1));
    }

    vec least = zero_cost, best = vec_zero();
    UNROLL
    for (unsigned z = 1; z < 1 << BLOCK_BITS; z++) {
      vec cost = zero_cost;
      UNROLL
      for (size_t j = 0; j < COORDINATES; j++) {
        cost = codeword(z) >> j & 1 ? vec_add16(cost, extra[j]) : cost;
      }
      best = vec_select(vec_less16(cost, least), vec_splat16((int)z), best);
      least = vec_min16(least, cost);
    }
    UNROLL
    for (int k = 0; k < BLOCK_BITS; k++) {
      store_sign_bits(message + (block + (size_t)k * blocks) / 8, vec_shl16(best, 15 - k));
    }
  }
}
