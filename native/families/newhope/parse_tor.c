#include "parse_tor.h"
#include "bytes.h"

#define COLUMNS 16
#define ROWS 84
#define KEPT_ROWS 64
#define BLOCKS (ROWS * COLUMNS * 2 / SHAKE128_RATE)

/* All ones where a word is not below the limit, as unsigned numbers. */
INLINE vec rejected(vec words16, uint32_t limit) {
  return vec_less16(vec_splat16((int)(limit - 1) ^ 0x8000), vec_xor(words16, vec_splat16(0x8000)));
}

INLINE void compare(int16_t *upper, int16_t *lower, uint32_t limit) {
  UNROLL
  for (size_t i = 0; i < COLUMNS; i += LANES16) {
    vec a = vec_load(upper + i), b = vec_load(lower + i);
    vec exchange = vec_and(vec_xor(a, b), rejected(a, limit));
    vec_store(upper + i, vec_xor(a, exchange));
    vec_store(lower + i, vec_xor(b, exchange));
  }
}

/* Batcher's odd-even merge sort, which sinks the rejected words of each column to its last rows. */
static NOINLINE void sink_rejected(int16_t table[ROWS][COLUMNS], uint32_t limit) {
  for (size_t run = 1; run < ROWS; run *= 2) {
    for (size_t gap = run; gap > 0; gap /= 2) {
      for (size_t start = gap == run ? 0 : gap; start + gap < ROWS; start += 2 * gap) {
        if ((start ^ (start + gap)) >= 2 * run) {
          continue; /* the two rows belong to different merges */
        }
        for (size_t row = start; row < smaller(start + gap, ROWS - gap); row++) {
          compare(table[row], table[row + gap], limit);
        }
      }
    }
  }
}

void parse_tor(const uniform *u, int16_t *a_hat, const uint8_t seed[32]) {
  int16_t table[ROWS][COLUMNS] ALIGNED;
  uint64_t state[25];
  uint32_t short_columns;
  keccak_absorb(state, SHAKE128, seed, 32);
  do {
    for (size_t block = 0; block < BLOCKS; block++) {
      keccak_permute(state);
      copy_bytes((uint8_t *)table + block * SHAKE128_RATE, state, SHAKE128_RATE);
    }
    sink_rejected(table, u->limit);
    short_columns = 0;
    for (size_t i = 0; i < COLUMNS; i += LANES16) {
      short_columns |= vec_sign_bits16(rejected(vec_load(table[KEPT_ROWS - 1] + i), u->limit));
    }
  } while (short_columns);

  const modulus mod = u->mod;
  const vec limit = vec_splat16((int)u->limit);
  for (size_t i = 0; i < KEPT_ROWS * COLUMNS; i += LANES16) {
    vec_store(a_hat + i, reduce_candidates(vec_load((int16_t *)table + i), limit, mod));
  }
}
