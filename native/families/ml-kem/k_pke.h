/*
 * K-PKE, the encryption inside ML-KEM (FIPS 203, section 5). Transformed polynomials are in the
 * standard's order. The functions that take a batch add their hashes to whatever it is running.
 */
#ifndef LATTICE_K_PKE_H
#define LATTICE_K_PKE_H

#include "hash/keccak_series.h"
#include "inner_product.h"
#include "ring/pack.h"
#include "sample/binomial.h"
#include "sample/uniform.h"

#define ML_KEM_Q 3329
#define ML_KEM_MAX_RANK 4
#define ML_KEM_SYMMETRIC_BYTES 32
#define ML_KEM_POLY_BYTES 384

/* Three blocks hold 336 candidates, which give 256 values 99 times in 100. */
#define STREAM_BLOCKS 3
#define STREAM_BYTES (STREAM_BLOCKS * SHAKE128_RATE)
#define MAX_NOISE_BYTES (64 * 3)

typedef struct {
  ring ring;
  inner_product_tables product;
  uniform uniform;
  binomial eta1, eta2;
  packing coefficients, u_fields, v_fields;
  size_t rank, vector_bytes, ciphertext_bytes;
} ml_kem_scheme;

/*
 * `polys` is the transposed matrix, row by row, and then t_hat as one more row. All are in [0, q).
 */
typedef struct {
  uint8_t rho[ML_KEM_SYMMETRIC_BYTES];
  uint8_t hash[ML_KEM_SYMMETRIC_BYTES];
  ml_kem_poly polys[];
} ml_kem_public_key;

INLINE size_t ml_kem_public_key_bytes(const ml_kem_scheme *s) {
  return sizeof(ml_kem_public_key) + (s->rank + 1) * s->rank * sizeof(ml_kem_poly);
}

/* Writes the packed key, and all of `key`. 0 <= s_hat < q. */
void k_pke_generate(const ml_kem_scheme *s, uint8_t *packed, ml_kem_public_key *key,
                    ml_kem_poly *s_hat, const uint8_t *d);

/*
 * Fills all of `key` but its hash, and finishes the batch. Returns false if a field was q or more.
 */
bool k_pke_read_public(const ml_kem_scheme *s, keccak_batch *batch, ml_kem_public_key *key,
                       const uint8_t *packed);
/* The same, given XOF(rho || j || i) at STREAM_BYTES * (i * rank + j) in `streams`. */
bool k_pke_expand_public(const ml_kem_scheme *s, ml_kem_public_key *key, const uint8_t *packed,
                         const uint8_t *streams);
void k_pke_write_public(const ml_kem_scheme *s, uint8_t *packed, const ml_kem_public_key *key);

/* Finishes the batch. Writes up to PACK_SLACK zeros after the ciphertext. */
void k_pke_encrypt(const ml_kem_scheme *s, keccak_batch *batch, uint8_t *ciphertext,
                   const ml_kem_public_key *key, const uint8_t *message, const uint8_t *coins);
/* The same, given PRF(coins, N) at MAX_NOISE_BYTES * N in `random`, for N up to 2 * rank. */
void k_pke_encrypt_with(const ml_kem_scheme *s, uint8_t *ciphertext, const ml_kem_public_key *key,
                        const uint8_t *message, const uint8_t *random);

void k_pke_decrypt(const ml_kem_scheme *s, uint8_t *message, const uint8_t *ciphertext,
                   const ml_kem_poly *s_hat);

#endif
