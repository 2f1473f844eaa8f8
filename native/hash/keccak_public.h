/*
 * Keccak-f for states that hold only PUBLIC data, with AVX-512VL where the processor has it. That
 * code must never see a secret: valgrind cannot check it, and its extra registers are not wiped.
 */
#ifndef LATTICE_KECCAK_PUBLIC_H
#define LATTICE_KECCAK_PUBLIC_H

#include "keccak_batch.h"

typedef struct {
  bool has_avx512vl;
} public_keccak;

void public_keccak_setup(public_keccak *keccak);

/* These give what `keccak_permute` and `keccak_permute_lanes` give. */
void public_keccak_permute(const public_keccak *keccak, uint64_t state[25]);
void public_keccak_permute_lanes(const public_keccak *keccak, words state[25]);

#endif
