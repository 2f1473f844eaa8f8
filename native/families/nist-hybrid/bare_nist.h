/*
 * Diffie-Hellman on P-256 or P-384 in the shape of a KEM: the ciphertext is an ephemeral public
 * key, and the secret is the unhashed x coordinate. It is safe only as half of a hybrid. Its one
 * parameter is the curve's bits. A point is 04, x, y, and all numbers are big-endian. A prepared
 * public key is the key itself, and a prepared secret key the scalar. It cannot import or export a
 * secret key.
 */
#ifndef LATTICE_BARE_NIST_H
#define LATTICE_BARE_NIST_H

#include "api/construction.h"
#include "nist/multiply.h"

typedef struct {
  nist_curve curve;
  const struct nist_domain *domain;
  limb_rows base_table[NIST_TABLE_BYTES(384) / sizeof(limb_rows)];
} bare_nist_scheme;

extern const kem_construction bare_nist_construction;

#endif
