#include "poly1305.h"
#include "bytes.h"

#define LIMB_BYTES (16 / POLY1305_LIMBS)

INLINE uint64_t load_limb(const void *bytes, int index) {
  uint64_t limb = 0;
  __builtin_memcpy(&limb, (const uint8_t *)bytes + LIMB_BYTES * index, LIMB_BYTES);
  return limb;
}

void poly1305_start(poly1305_sum *h, poly1305_multiplier *r, const uint8_t sum[POLY1305_SUM_BYTES],
                    const uint8_t key[32]) {
  static const uint32_t clamp[4] = {0x0fffffff, 0x0ffffffc, 0x0ffffffc, 0x0ffffffc};
  for (int j = 0; j < POLY1305_LIMBS; j++) {
    h->limbs[j] = load_limb(sum, j);
    uint64_t limb = load_limb(key, j) & load_limb(clamp, j);
    r->shifted[POLY1305_LIMBS - 1 + j] = limb;
    if (j > 0) {
      r->shifted[j - 1] = limb + (limb >> 2);
    }
  }
  h->top = sum[16] & 3;
#if POLY1305_LIMBS == 4
  h->limbs[3] += h->top << 32;
  h->top = 0;
#endif
}

NOINLINE void poly1305_absorb(poly1305_sum *h, const poly1305_multiplier *r, const uint8_t *data,
                              size_t length) {
  poly1305_sum sum = *h;
  uint8_t padded[POLY1305_BLOCK_BYTES] = {0};
  size_t whole = length - length % POLY1305_BLOCK_BYTES;
  copy_bytes(padded, data + whole, length - whole);
  for (size_t done = 0; done < length; done += POLY1305_BLOCK_BYTES) {
    poly1305_block(&sum, r, done < whole ? data + done : padded);
  }
  *h = sum;
}

/* Writes h + addend as five words of 32 bits. */
static NOINLINE void add_into_words(uint32_t words[5], const poly1305_sum *h, uint64_t addend) {
  for (int i = 0; i < 4; i++) {
    addend += POLY1305_LIMBS == 4 ? h->limbs[i] : (uint32_t)(h->limbs[i / 2] >> 32 * (i % 2));
    words[i] = (uint32_t)addend;
    addend >>= 32;
  }
  words[4] = (uint32_t)(addend + h->top);
}

void poly1305_finish(uint8_t sum[POLY1305_SUM_BYTES], uint8_t tag[16], const poly1305_sum *h,
                     const uint8_t key[32]) {
  /* h is below 2p. It is at least p if h + 5 reaches 2^130, and h - p is then the rest of that. */
  uint32_t words[5];
  add_into_words(words, h, 5);
  add_into_words(words, h, 5 * (words[4] >> 2));
  words[4] &= 3;
  __builtin_memcpy(sum, words, POLY1305_SUM_BYTES);

  uint64_t carry = 0;
  for (int i = 0; i < 4; i++) {
    uint32_t word;
    __builtin_memcpy(&word, key + 16 + 4 * i, 4);
    carry += (uint64_t)word + words[i];
    word = (uint32_t)carry;
    __builtin_memcpy(tag + 4 * i, &word, 4);
    carry >>= 32;
  }
}
