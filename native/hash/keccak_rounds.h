/*
 * A round of Keccak-f[1600] (FIPS 202, section 3), written once for any word type. The including
 * file defines KECCAK_WORD and KECCAK_ROTL, and loops over the rounds in the way
 * that is fastest for its words. Unrolling all 24 overflows the instruction caches.
 */
#include "common.h"

/* It may also define these, to keep the compiler from putting a term off, or from fusing it. */
#ifndef KECCAK_SETTLE
#define KECCAK_SETTLE
#endif
#ifndef KECCAK_APART
#define KECCAK_APART
#endif

extern const uint64_t keccak_round_constants[24];

INLINE void column_parities(KECCAK_WORD parity[5], const KECCAK_WORD state[25]) {
  UNROLL
  for (int x = 0; x < 5; x++) {
    parity[x] = state[x] ^ state[x + 5] ^ state[x + 10] ^ state[x + 15] ^ state[x + 20];
  }
}

/*
 * One round, plane by plane from one state into another. `parity` holds the column parities of
 * `from`, and is left holding those of `to`.
 */
INLINE void keccak_round(KECCAK_WORD *to, const KECCAK_WORD *from, KECCAK_WORD parity[5],
                         uint64_t constant) {
  static const uint8_t rho[25] = {0,  1,  62, 28, 27, 36, 44, 6,  55, 20, 3,  10, 43,
                                  25, 39, 41, 45, 15, 21, 8,  18, 2,  61, 56, 14};
  KECCAK_WORD theta[5];
  UNROLL
  for (int x = 0; x < 5; x++) {
    theta[x] = KECCAK_APART(parity[(x + 4) % 5] ^ KECCAK_ROTL(parity[(x + 1) % 5], 1));
  }
  UNROLL
  for (int y = 0; y < 5; y++) {
    KECCAK_WORD plane[5];
    UNROLL
    for (int x = 0; x < 5; x++) {
      int column = (x + 3 * y) % 5, source = column + 5 * x; /* the inverse of pi */
      KECCAK_WORD word = from[source] ^ theta[column];
      plane[x] = source == 0 ? word : KECCAK_ROTL(word, rho[source]);
    }
    UNROLL
    for (int x = 0; x < 5; x++) {
      KECCAK_WORD word = plane[x] ^ KECCAK_APART(~plane[(x + 1) % 5] & plane[(x + 2) % 5]);
      if (x == 0 && y == 0) {
        word ^= constant;
      }
      to[x + 5 * y] = word;
      parity[x] = KECCAK_SETTLE(y == 0 ? word : parity[x] ^ word);
    }
  }
}

INLINE void copy_state(KECCAK_WORD to[25], const KECCAK_WORD from[25]) {
  UNROLL
  for (int i = 0; i < 25; i++) {
    to[i] = from[i];
  }
}

/* All rounds, with the state in local variables and the parities computed afresh for each. */
INLINE void permute_in_variables(KECCAK_WORD state[25]) {
  KECCAK_WORD from[25], to[25], parity[5];
  copy_state(from, state);
  for (int round = 0; round < 24; round++) {
    column_parities(parity, from);
    keccak_round(to, from, parity, keccak_round_constants[round]);
    copy_state(from, to);
  }
  copy_state(state, from);
}
