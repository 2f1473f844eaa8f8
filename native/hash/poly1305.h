/*
 * Poly1305, on data that is padded with zeros to 16-byte blocks as in RFC 8439's AEAD. It uses no
 * vectors, so that a processor can run it in the shadow of ChaCha20, which uses little else.
 *
 * Numbers are modulo p = 2^130 - 5. Clamping leaves each limb of r but the lowest a multiple of
 * four, so a product that passes 2^128 comes round as a product with 5/4 of that limb.
 */
#ifndef LATTICE_POLY1305_H
#define LATTICE_POLY1305_H

#include "common.h"

#define POLY1305_BLOCK_BYTES 16
/* A sum between calls: a little-endian number below p. */
#define POLY1305_SUM_BYTES 20

/* WebAssembly has no product of 128 bits. */
#ifdef __wasm__
#define POLY1305_LIMBS 4
#else
#define POLY1305_LIMBS 2
#endif

/* `top` counts 2^128, where a limb does not. */
typedef struct {
  uint64_t limbs[POLY1305_LIMBS], top;
} poly1305_sum;

/* Limb j of r is at index POLY1305_LIMBS - 1 + j, and 5/4 of it is at index j - 1. */
typedef struct {
  uint64_t shifted[2 * POLY1305_LIMBS - 1];
} poly1305_multiplier;

#if POLY1305_LIMBS == 4

/* Keeps a sum apart. clang would add its terms after the carry, for which all would then wait. */
INLINE uint64_t poly1305_grouped(uint64_t sum) {
  __asm__("" : "+r"(sum));
  return sum;
}

/*
 * h = (h + block + 2^128) * r. In and out, h's limbs are below 2.03, 1, 1 and 4 times 2^32, and
 * `top` is zero. r's limbs are below 2^28.
 */
INLINE void poly1305_block(poly1305_sum *h, const poly1305_multiplier *r, const uint8_t *block) {
  uint64_t s[4], column = 0;
  UNROLL
  for (int i = 0; i < 4; i++) {
    uint32_t word;
    __builtin_memcpy(&word, block + 4 * i, 4);
    s[i] = h->limbs[i] + word + ((uint64_t)(i == 3) << 32);
  }
  /* The first column is the greatest: (3.03 + (2 + 2 + 6) * 5/4) * 2^60 is below 2^64. */
  UNROLL
  for (int k = 0; k < 4; k++) {
    const uint64_t *f = r->shifted + 3 + k;
    uint64_t early = poly1305_grouped(s[1] * f[-1] + s[2] * f[-2] + s[3] * f[-3]);
    column = (column >> 32) + poly1305_grouped(early + s[0] * f[0]);
    h->limbs[k] = column & ((1ull << (k < 3 ? 32 : 34)) - 1);
  }
  /* The last column is below 13.04 * 2^60, so this adds less than 1.03 * 2^32. */
  h->limbs[0] += 5 * (column >> 34);
}

#else

__extension__ typedef unsigned __int128 poly1305_wide;

/* Adds a number below 2^128. gcc may branch on a comparison of such numbers, so there is none. */
INLINE void poly1305_add(poly1305_sum *h, uint64_t low, uint64_t high) {
#ifdef __clang__
  unsigned long long carry;
  h->limbs[0] = __builtin_addcll(h->limbs[0], low, 0, &carry);
  h->limbs[1] = __builtin_addcll(h->limbs[1], high, carry, &carry);
  h->top += carry;
#else
  poly1305_wide first = (poly1305_wide)h->limbs[0] + low;
  poly1305_wide second = (first >> 64) + h->limbs[1] + high;
  *h = (poly1305_sum){{first, second}, h->top + (uint64_t)(second >> 64)};
#endif
}

/* h = (h + block + 2^128) * r. In and out, `top` is at most 4. r's limbs are below 2^60. */
INLINE void poly1305_block(poly1305_sum *h, const poly1305_multiplier *r, const uint8_t *block) {
  poly1305_add(h, load64(block), load64(block + 8));
  const uint64_t *f = r->shifted + 1;
  poly1305_wide s0 = h->limbs[0], s1 = h->limbs[1];
  uint64_t top = h->top + 1;
  poly1305_wide low = s0 * f[0] + s1 * f[-1];
  poly1305_wide high = s0 * f[1] + s1 * f[0] + top * f[-1] + (low >> 64);
  top = top * f[0] + (uint64_t)(high >> 64); /* below 8.1 * 2^60 */
  *h = (poly1305_sum){{(uint64_t)low, (uint64_t)high}, top & 3};
  poly1305_add(h, (top >> 2) + (top & ~3ull), 0);
}

#endif

void poly1305_start(poly1305_sum *h, poly1305_multiplier *r, const uint8_t sum[POLY1305_SUM_BYTES],
                    const uint8_t key[32]);

void poly1305_absorb(poly1305_sum *h, const poly1305_multiplier *r, const uint8_t *data,
                     size_t length);

/* Writes the sum, for a later `poly1305_start`, and the tag of all the data so far. */
void poly1305_finish(uint8_t sum[POLY1305_SUM_BYTES], uint8_t tag[16], const poly1305_sum *h,
                     const uint8_t key[32]);

#endif
