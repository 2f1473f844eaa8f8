/*
 * Ring-LWE encryption, which both forms of the KEM wrap: the CPA-PKE of NewHope's NIST submission,
 * with its steps named as in docs/reference/formats.md. The functions that take a batch add their
 * hashes to whatever it is running, and finish it.
 */
#ifndef LATTICE_RING_PKE_H
#define LATTICE_RING_PKE_H

#include "ring_scheme.h"

/* `polys` is b_hat, with 0 <= b_hat < q, then a_hat, with |a_hat| < q, then POLY_SLACK entries. */
typedef struct {
  uint8_t rho[RHO_BYTES];
  uint8_t hash[MAX_KAPPA]; /* of the packed key, in the CCA form */
  int16_t polys[];
} ring_public_key;

INLINE size_t ring_public_key_bytes(const ring_scheme *s) {
  return sizeof(ring_public_key) + (2 * s->ring.n + POLY_SLACK) * sizeof(int16_t);
}

/* Fills all of `key` but its hash. 0 <= s_hat < q. */
void pke_generate(const ring_scheme *s, ring_public_key *key, int16_t *s_hat, const uint8_t *seed);

/* Between packed bytes and column order. The mask says whether any field was q or more. */
uint32_t pke_read_poly(const ring_scheme *s, int16_t *poly_hat, const uint8_t *packed);
void pke_write_poly(const ring_scheme *s, uint8_t *packed, const int16_t *poly_hat);

/* Fills all of `key` but its hash. Returns false if a field was q or more. */
bool pke_read_public(const ring_scheme *s, keccak_batch *batch, ring_public_key *key,
                     const uint8_t *packed);
void pke_write_public(const ring_scheme *s, uint8_t *packed, const ring_public_key *key);

/* The message and sigma have kappa bytes. Writes up to PACK_SLACK zeros after the ciphertext. */
void pke_encrypt(const ring_scheme *s, keccak_batch *batch, uint8_t *ciphertext,
                 const ring_public_key *key, const uint8_t *message, const uint8_t *sigma);

void pke_decrypt(const ring_scheme *s, uint8_t *message, const uint8_t *ciphertext,
                 const int16_t *s_hat);

#endif
