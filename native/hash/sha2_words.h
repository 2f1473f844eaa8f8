/*
 * SHA-2's compression function (FIPS 180-4, 6.2.2 and 6.4.2), included once for each size of word.
 * SHA2_SHIFTS has the counts of the standard's functions Σ0, Σ1, σ0 and σ1. The state keeps each
 * word in the top of 64 bits.
 */
#define WORD_BITS (8 * (int)sizeof(SHA2_WORD))

INLINE SHA2_WORD SHA2_NAME(sigma)(int which, SHA2_WORD x) {
  static const int shifts[4][3] = SHA2_SHIFTS;
  const int *by = shifts[which];
  SHA2_WORD first = x >> by[0] | x << (WORD_BITS - by[0]);
  SHA2_WORD second = x >> by[1] | x << (WORD_BITS - by[1]);
  SHA2_WORD third = which < 2 ? x >> by[2] | x << (WORD_BITS - by[2]) : x >> by[2];
  return first ^ second ^ third;
}

static NOINLINE void SHA2_NAME(compress)(uint64_t state[8], const uint8_t *block) {
  SHA2_WORD w[SHA2_ROUNDS], v[8];
  for (size_t t = 0; t < 16; t++) {
    SHA2_WORD word;
    __builtin_memcpy(&word, block + t * sizeof word, sizeof word);
    w[t] = SHA2_SWAP(word);
  }
  UNROLL
  for (size_t i = 0; i < 8; i++) {
    v[i] = (SHA2_WORD)(state[i] >> (64 - WORD_BITS));
  }
  /* Each round also extends the schedule, in the time that its own chain of sums leaves idle. */
  for (size_t first = 0; first < SHA2_ROUNDS; first += 4) {
    UNROLL
    for (size_t i = 0; i < 4; i++) {
      SHA2_WORD *x = w + first + i;
      SHA2_WORD a = v[0], b = v[1], c = v[2], e = v[4], f = v[5], g = v[6];
      SHA2_WORD constant = (SHA2_WORD)(round_constants[first + i] >> (64 - WORD_BITS));
      SHA2_WORD t1 = v[7] + constant + x[0] + (g ^ (e & (f ^ g))) + SHA2_NAME(sigma)(1, e);
      SHA2_WORD t2 = SHA2_NAME(sigma)(0, a) + (b ^ ((a ^ b) & (b ^ c)));
      if (first < SHA2_ROUNDS - 16) {
        x[16] = SHA2_NAME(sigma)(3, x[14]) + x[9] + SHA2_NAME(sigma)(2, x[1]) + x[0];
      }
      UNROLL
      for (size_t j = 7; j > 0; j--) {
        v[j] = v[j - 1];
      }
      v[4] += t1;
      v[0] = t1 + t2;
    }
  }
  UNROLL
  for (size_t i = 0; i < 8; i++) {
    state[i] += (uint64_t)v[i] << (64 - WORD_BITS);
  }
}

#undef WORD_BITS
#undef SHA2_NAME
#undef SHA2_WORD
#undef SHA2_SWAP
#undef SHA2_ROUNDS
#undef SHA2_SHIFTS
