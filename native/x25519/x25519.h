/* X25519 (RFC 7748). Scalars are clamped here, and the top bit of a point is ignored. */
#ifndef LATTICE_X25519_H
#define LATTICE_X25519_H

#include "fixed_base.h"

#define X25519_BYTES 32

/* At least the stack that any function below uses on any target. Filling a table takes most. */
#define X25519_STACK_BYTES 16384

/* Tabulates the base point. */
void base_table_fill(base_table *table);

/* Tabulates a peer's public key. */
void x25519_precompute(base_table *peer_table, const uint8_t *peer);

/* False exactly for the points that make `x25519_shared_secret` fail. */
bool x25519_has_large_order(const uint8_t *point);

/* public_key = X25519(scalar, 9). */
void x25519_public_key(const base_table *table, uint8_t *public_key, const uint8_t *scalar);

/* shared = X25519(scalar, peer). Returns false if that is zero: the peer has small order. */
bool x25519_shared_secret(uint8_t *shared, const uint8_t *scalar, const uint8_t *peer);

/*
 * Both of the above, with one inversion, and by the peer's table unless that is null. If it returns
 * false, `public_key` is zero too.
 */
bool x25519_ephemeral_precomputed(const base_table *table, uint8_t *public_key, uint8_t *shared,
                                  const uint8_t *scalar, const uint8_t *peer,
                                  const base_table *peer_table);

INLINE bool x25519_ephemeral(const base_table *table, uint8_t *public_key, uint8_t *shared,
                             const uint8_t *scalar, const uint8_t *peer) {
  return x25519_ephemeral_precomputed(table, public_key, shared, scalar, peer, NULL);
}

#endif
