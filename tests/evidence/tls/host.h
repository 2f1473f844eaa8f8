/*
 * Loads the provider into the system's OpenSSL, and stands between the two to count what the
 * provider takes, and to deny it on request.
 */
#ifndef LATTICE_EVIDENCE_TLS_HOST_H
#define LATTICE_EVIDENCE_TLS_HOST_H

#include <openssl/core_dispatch.h>
#include <openssl/core_names.h>
#include <openssl/err.h>
#include <openssl/provider.h>
#include <openssl/ssl.h>

/* After OpenSSL's own headers, any difference in native/tls/openssl.h fails to compile. */
#include "../harness/harness.h"
#include "tls/key.h"
#include "tls/operations.h"
#include "tls/provider.h"

/* Blocks of memory and of randomness that the provider has not given back. */
extern long blocks_held;

/* When set to n, the nth request from then on for memory or randomness is denied. */
extern _Thread_local unsigned denial_countdown;

/* A planted fault: each block is one byte shorter than the provider asked. */
extern bool blocks_are_short;

/* Null if the provider refuses to load. */
OSSL_PROVIDER *load_provider(OSSL_LIB_CTX *library, const char *name);

#endif
