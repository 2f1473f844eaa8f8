/* The AES instructions of AArch64, on one block. */
#ifndef LATTICE_SIMD_AES_ARM_H
#define LATTICE_SIMD_AES_ARM_H

#include "simd.h"

typedef uint8x16_t block;

INLINE block block_load(const void *p) {
  return vld1q_u8(p);
}

INLINE void block_store(void *p, block b) {
  vst1q_u8(p, b);
}

INLINE block block_from32(uint32_t first_word) {
  return (block)(uint32x4_t){first_word};
}

/* AESE adds a key first, not last. The compiler moves each XOR into the next round's AESE. */
INLINE block block_aes_round(block state, block key) {
  return vaesmcq_u8(vaeseq_u8(state, (block){0})) ^ key;
}

INLINE block block_aes_last_round(block state, block key) {
  return vaeseq_u8(state, (block){0}) ^ key;
}

#endif
