/*
 * ML-KEM (FIPS 203, sections 6 and 7), whose scheme is an `ml_kem_scheme`. The hybrids rely on all
 * its sizes being multiples of 32. A public key or ciphertext that it writes is followed by up to
 * PACK_SLACK zeros, and any that it reads needs as many readable bytes after it.
 */
#ifndef LATTICE_ML_KEM_H
#define LATTICE_ML_KEM_H

#include "api/construction.h"
#include "k_pke.h"

/* The expanded public key follows `s_hat`. */
typedef struct {
  uint8_t z[ML_KEM_SYMMETRIC_BYTES];
  ml_kem_poly s_hat[];
} ml_kem_secret_key;

INLINE ml_kem_public_key *public_key_of(const ml_kem_scheme *s, const ml_kem_secret_key *secret) {
  return (ml_kem_public_key *)(secret->s_hat + s->rank);
}

INLINE size_t packed_public_bytes(const ml_kem_scheme *s) {
  return s->vector_bytes + ML_KEM_SYMMETRIC_BYTES;
}

extern const kem_construction ml_kem_construction;

#endif
