/*
 * OpenSSL's key manager and KEM. One of each serves every group, since libssl names the group
 * whenever it makes a key, as it does for elliptic curves.
 */
#ifndef LATTICE_TLS_OPERATIONS_H
#define LATTICE_TLS_OPERATIONS_H

#include "groups.h"

/* What OpenSSL passes to these functions as the provider's context. */
typedef struct {
  tls_core core;
  tls_groups *groups;
  bool research;
} tls_provider;

extern const OSSL_DISPATCH tls_key_manager[], tls_kem[];

#endif
