#include "keccak_public.h"

#ifdef __AVX2__
#include "simd/avx512vl.h"

/* Unlike `words_rotl`, this is a form that compilers know for a rotation at every count. */
INLINE words plain_rotl(words w, int count) {
  return w << count | w >> (64 - count);
}

#define KECCAK_WORD words
#define KECCAK_ROTL plain_rotl
#define KECCAK_SETTLE
#include "keccak_rounds.h"

/* With 32 registers the whole state stays in them. */
static NOINLINE AVX512VL void permute_lanes(words state[25]) {
  permute_in_variables(state);
}

/* One lane of that is still faster than the scalar code. */
static NOINLINE AVX512VL void permute_one(uint64_t state[25]) {
  words lanes[25];
  UNROLL
  for (int i = 0; i < 25; i++) {
    lanes[i] = (words){state[i]};
  }
  permute_in_variables(lanes);
  /* Settled, or gcc joins the stores into 512-bit ones, which lower some processors' clock. */
  UNROLL
  for (int i = 0; i < 25; i++) {
    state[i] = word_settle(lanes[i][0]);
  }
}

void public_keccak_setup(public_keccak *keccak) {
  keccak->has_avx512vl = processor_has_avx512vl();
}

void public_keccak_permute(const public_keccak *keccak, uint64_t state[25]) {
  (keccak->has_avx512vl ? permute_one : keccak_permute)(state);
}

void public_keccak_permute_lanes(const public_keccak *keccak, words state[25]) {
  (keccak->has_avx512vl ? permute_lanes : keccak_permute_lanes)(state);
}
#else
void public_keccak_setup(public_keccak *keccak) {
  keccak->has_avx512vl = false;
}

void public_keccak_permute(const public_keccak *keccak, uint64_t state[25]) {
  (void)keccak;
  keccak_permute(state);
}

void public_keccak_permute_lanes(const public_keccak *keccak, words state[25]) {
  (void)keccak;
  keccak_permute_lanes(state);
}
#endif
