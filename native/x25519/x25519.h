/* X25519 (RFC 7748). Scalars are clamped here, and the top bit of a point is ignored. */
#ifndef LATTICE_X25519_H
#define LATTICE_X25519_H

#include "fixed_base.h"

#define X25519_BYTES 32

/* At least the stack that any function below uses. */
#define X25519_STACK_BYTES 10240

/* False exactly for the points that make `x25519_shared_secret` fail. */
bool x25519_has_large_order(const uint8_t *point);

/* public_key = X25519(scalar, 9). */
void x25519_public_key(const base_table *table, uint8_t *public_key, const uint8_t *scalar);

/* shared = X25519(scalar, peer). Returns false if that is zero: the peer has small order. */
bool x25519_shared_secret(uint8_t *shared, const uint8_t *scalar, const uint8_t *peer);

/* Both of the above, with one inversion. If it returns false, `public_key` is zero too. */
bool x25519_ephemeral(const base_table *table, uint8_t *public_key, uint8_t *shared,
                      const uint8_t *scalar, const uint8_t *peer);

#endif
