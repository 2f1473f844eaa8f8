#include "keccak.h"
#include "bytes.h"
#include "simd/simd.h"

/* With three-input logic and rotations, one lane of a vector beats the scalar code. */
#ifdef __AVX512VL__
#define KECCAK_WORD words
#define KECCAK_ROTL words_rotl
#else
INLINE uint64_t rotl64(uint64_t word, int count) {
  return word << count | word >> (64 - count);
}

#define KECCAK_WORD uint64_t
#define KECCAK_ROTL rotl64
#ifdef __x86_64__
#define KECCAK_SETTLE word_settle
#endif
#endif
#include "keccak_rounds.h"

/* FIPS 202, algorithm 6. */
const uint64_t keccak_round_constants[24] = {
    0x0000000000000001, 0x0000000000008082, 0x800000000000808a, 0x8000000080008000,
    0x000000000000808b, 0x0000000080000001, 0x8000000080008081, 0x8000000000008009,
    0x000000000000008a, 0x0000000000000088, 0x0000000080008009, 0x000000008000000a,
    0x000000008000808b, 0x800000000000008b, 0x8000000000008089, 0x8000000000008003,
    0x8000000000008002, 0x8000000000000080, 0x000000000000800a, 0x800000008000000a,
    0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008,
};

#if defined(__AVX512VL__)
NOINLINE void keccak_permute(uint64_t state[25]) {
  words lanes[25];
  UNROLL_STATE
  for (size_t i = 0; i < 25; i++) {
    lanes[i] = (words){state[i]};
  }
  permute_in_variables(lanes);
  UNROLL_STATE
  for (size_t i = 0; i < 25; i++) {
    state[i] = lanes[i][0];
  }
}
#elif !defined(__x86_64__)
/* WebAssembly engines and ARM's 31 registers do best with the whole state in variables. */
NOINLINE void keccak_permute(uint64_t state[25]) {
  permute_in_variables(state);
}
#else
/* With both states held on the stack, every register is left for the round itself. */
NOINLINE void keccak_permute(uint64_t state[25]) {
  uint64_t even[25], odd[25], parity[5];
  column_parities(parity, state);
  __builtin_memcpy(even, state, sizeof even);
  for (const uint64_t *constant = keccak_round_constants; constant < keccak_round_constants + 24;
       constant += 2) {
    __asm__ volatile("" : "+m"(even));
    keccak_round(odd, even, parity, constant[0]);
    __asm__ volatile("" : "+m"(odd));
    keccak_round(even, odd, parity, constant[1]);
  }
  __builtin_memcpy(state, even, sizeof even);
}
#endif

NOINLINE void keccak_absorb_block(uint64_t *state, size_t stride, keccak_mode mode,
                                  const uint8_t *input, size_t length) {
  size_t rate = keccak_rate(mode), whole = smaller(length, rate) / 8;
  for (size_t i = 0; i < whole; i++) {
    state[i * stride] ^= load64(input + 8 * i);
  }
  if (length < rate) {
    uint64_t last = mode >> 8;
    for (size_t i = length; i > 8 * whole; i--) {
      last = last << 8 | input[i - 1];
    }
    state[whole * stride] ^= last;
    state[(rate / 8 - 1) * stride] ^= (uint64_t)1 << 63;
  }
}

NOINLINE void keccak_absorb(uint64_t state[25], keccak_mode mode, const uint8_t *input,
                            size_t length) {
  UNROLL_STATE
  for (size_t i = 0; i < 25; i++) {
    state[i] = 0;
  }
  for (size_t rate = keccak_rate(mode);; input += rate, length -= rate) {
    keccak_absorb_block(state, 1, mode, input, length);
    if (length < rate) {
      return;
    }
    keccak_permute(state);
  }
}

NOINLINE void keccak_hash(keccak_mode mode, uint8_t *output, size_t output_length,
                          const uint8_t *input, size_t input_length) {
  uint64_t state[25];
  keccak_absorb(state, mode, input, input_length);
  for (size_t rate = keccak_rate(mode), done = 0; done < output_length; done += rate) {
    keccak_permute(state);
    copy_bytes(output + done, state, smaller(rate, output_length - done));
  }
}
