/*
 * X25519 in the shape of a KEM: the ciphertext is an ephemeral public key, and the secret is the
 * unhashed result. It is safe only as half of a hybrid. Every argument is 32 bytes, and a prepared
 * key is the key itself. Its scheme is a `base_table`.
 */
#ifndef LATTICE_BARE_X25519_H
#define LATTICE_BARE_X25519_H

#include "api/construction.h"
#include "x25519/x25519.h"

extern const kem_construction x25519_construction;

#endif
