/*
 * Numbers modulo p = 2^130 - 5 have five limbs of 26 bits. Lane i sums every fourth block by
 * Horner's rule in r^4, and its last step multiplies by r^(4 - i) instead.
 */
#include "poly1305.h"
#include "simd/limbs.h"

#define LIMB_BITS 26
#define LIMB_MASK ((1u << LIMB_BITS) - 1)
#define GROUPS (4 / GROUP_LANES)

/* Limb j is at index 4 + j. Index j - 1 has five times it, for products that pass 2^130. */
typedef struct {
  limbs shifted[9];
} multiplier;

static NOINLINE void make_multiplier(multiplier *out, const limbs f[5]) {
  for (int j = 0; j < 9; j++) {
    out->shifted[j] = j < 4 ? (f[j + 1] << 2) + f[j + 1] : f[j - 4];
  }
}

/* h *= f. Limbs: h below 2^28 and f below 2^27 in, so sums stay below 2^60; below 2^26 + 2^12 out. */
static NOINLINE void multiply(limbs h[5], const multiplier *f) {
  wide sums[GROUPS][5];
  for (int group = 0; group < GROUPS; group++) {
    wide d[5] = {0};
    UNROLL
    for (int i = 0; i < 5; i++) {
      factor left = factor_load((const limb_lane *)&h[i] + GROUP_LANES * group);
      UNROLL
      for (int k = 0; k < 5; k++) {
        const limb_lane *right = (const limb_lane *)&f->shifted[4 + k - i];
        d[k] += wide_product(left, factor_load(right + GROUP_LANES * group));
      }
    }
    /* Two chains of carries, 0 to 4 and 3 round to 1, which run side by side. */
    static const int order[7] = {0, 3, 1, 4, 2, 0, 3};
    UNROLL
    for (int step = 0; step < 7; step++) {
      int k = order[step];
      wide carry = d[k] >> LIMB_BITS;
      d[k] &= LIMB_MASK;
      d[(k + 1) % 5] += k == 4 ? (carry << 2) + carry : carry;
    }
    UNROLL
    for (int k = 0; k < 5; k++) {
      sums[group][k] = d[k];
    }
  }
  UNROLL
  for (int k = 0; k < 5; k++) {
    h[k] = limbs_join(&sums[0][k], 5);
  }
}

/* Adds block i to lane i, and `top_bits` at 2^128. Adds less than 2^26 to each limb. */
static NOINLINE void add_blocks(limbs h[5], const uint8_t blocks[64], const uint32_t top_bits[4]) {
  limbs rows[4];
  UNROLL
  for (int i = 0; i < 4; i++) {
    uint32_t row[4];
    __builtin_memcpy(row, blocks + 16 * i, 16);
    rows[i] = limbs_load(row);
  }
  limbs a = LIMBS_SHUFFLE(rows[0], rows[1], 0, 4, 2, 6);
  limbs b = LIMBS_SHUFFLE(rows[0], rows[1], 1, 5, 3, 7);
  limbs c = LIMBS_SHUFFLE(rows[2], rows[3], 0, 4, 2, 6);
  limbs d = LIMBS_SHUFFLE(rows[2], rows[3], 1, 5, 3, 7);
  limbs w0 = LIMBS_SHUFFLE(a, c, 0, 1, 4, 5), w1 = LIMBS_SHUFFLE(b, d, 0, 1, 4, 5);
  limbs w2 = LIMBS_SHUFFLE(a, c, 2, 3, 6, 7), w3 = LIMBS_SHUFFLE(b, d, 2, 3, 6, 7);
  h[0] += w0 & LIMB_MASK;
  h[1] += (w0 >> 26 | w1 << 6) & LIMB_MASK;
  h[2] += (w1 >> 20 | w2 << 12) & LIMB_MASK;
  h[3] += (w2 >> 14 | w3 << 18) & LIMB_MASK;
  h[4] += w3 >> 8 | limbs_load(top_bits) << 24;
}

/* From index n on: 4 - n lanes without a block, then n lanes with one. */
static const uint32_t present[8] = {0, 0, 0, 0, 1, 1, 1, 1};

/* `last` gets r^4, r^3, r^2 and r, and `stride` gets r^4 in every lane. */
static NOINLINE void make_powers(multiplier *last, multiplier *stride, const uint8_t key[16]) {
  uint8_t clamped[64];
  for (int i = 0; i < 64; i += 16) {
    store64(clamped + i, load64(key) & 0x0ffffffc0fffffff);
    store64(clamped + i + 8, load64(key + 8) & 0x0ffffffc0ffffffc);
  }
  limbs power[5] = {0}, powers[5];
  add_blocks(power, clamped, present);
  make_multiplier(stride, power);
  for (int lane = 3; lane >= 0; lane--) {
    for (int k = 0; k < 5; k++) {
      ((limb_lane *)&powers[k])[lane] = power[k][0];
    }
    if (lane > 0) {
      multiply(power, stride);
    }
  }
  make_multiplier(last, powers);
  make_multiplier(stride, power);
}

/* Adds `carry`, and leaves every limb below 2^26. Returns the multiple of 2^130 that is left out. */
static NOINLINE uint32_t carry_through(uint32_t h[5], uint32_t carry) {
  for (int k = 0; k < 5; k++) {
    carry += h[k];
    h[k] = carry & LIMB_MASK;
    carry >>= LIMB_BITS;
  }
  return carry;
}

/* Limbs below 2^29 in; h mod p out. */
static void reduce(uint32_t h[5]) {
  /* A sum that passes 2^130 again is left small, so that the third pass cannot. */
  carry_through(h, 5 * carry_through(h, 5 * carry_through(h, 0)));
  uint32_t trial[5];
  __builtin_memcpy(trial, h, sizeof trial);
  carry_through(h, 5 * carry_through(trial, 5));
}

void poly1305_absorb(uint8_t sum[POLY1305_SUM_BYTES], uint8_t tag[16], const uint8_t key[32],
                     const uint8_t *data, size_t length) {
  uint32_t total[5];
  __builtin_memcpy(total, sum, sizeof total);
  carry_through(total, 0); /* only brings bytes that are no sum into range */

  if (length > 0) {
    multiplier last, stride;
    make_powers(&last, &stride, key);
    /* The first step takes one to four blocks in its last lanes, so that the last step is full. */
    size_t count = (length - 1) / 16 % 4 + 1;
    limbs h[5] = {0};
    for (int k = 0; k < 5; k++) {
      ((limb_lane *)&h[k])[4 - count] = total[k];
    }
    for (; length > 0; count = 4) {
      size_t taken = smaller(16 * count, length);
      uint8_t padded[64];
      if (taken < 64) {
        wipe_bytes(padded, 64);
        copy_bytes(padded + 64 - 16 * count, data, taken);
      }
      add_blocks(h, taken < 64 ? padded : data, present + count);
      data += taken;
      length -= taken;
      multiply(h, length > 0 ? &stride : &last);
    }
    for (int k = 0; k < 5; k++) {
      total[k] = (uint32_t)(h[k][0] + h[k][1] + h[k][2] + h[k][3]);
    }
  }
  reduce(total);
  __builtin_memcpy(sum, total, sizeof total);

  uint64_t carry = 0;
  for (int i = 0; i < 4; i++) {
    uint32_t word;
    __builtin_memcpy(&word, key + 16 + 4 * i, 4);
    carry += (uint64_t)word + (total[i] >> 6 * i | total[i + 1] << (LIMB_BITS - 6 * i));
    word = (uint32_t)carry;
    __builtin_memcpy(tag + 4 * i, &word, 4);
    carry >>= 32;
  }
}
