/*
 * The key of one handshake. A client generates one, sends its share and decapsulates the answer. A
 * server makes an empty one, gives it the client's share and encapsulates to it. Each function
 * that fails puts an error on OpenSSL's queue.
 */
#ifndef LATTICE_TLS_KEY_H
#define LATTICE_TLS_KEY_H

#include "groups.h"

typedef enum { TLS_KEY_EMPTY, TLS_KEY_PEER, TLS_KEY_OWN } tls_key_role;

typedef struct {
  const tls_group *group;
  tls_key_role role;
  bool spent;        /* Set, atomically, by the one decapsulation that an own key allows. */
  uint8_t *prepared; /* The peer's public key or our own secret key, as the kernels hold it. */
  uint8_t share[];   /* The public key as it is sent. */
} tls_key;

/* A fresh key pair, or else an empty key. Null on failure. */
tls_key *tls_key_new(const tls_group *group, bool generate);
void tls_key_free(tls_key *key);

/* Checks the client's share, and puts it in an empty key. */
bool tls_key_set_share(tls_key *key, const uint8_t *share, size_t length);

/* The outputs have the group's sizes. After a failure, the secret is zero or untouched. */
bool tls_key_encapsulate(const tls_key *key, uint8_t *ciphertext, uint8_t *secret);
bool tls_key_decapsulate(tls_key *key, uint8_t *secret, const uint8_t *ciphertext, size_t length);

#endif
