/*
 * An OpenSSL 3 provider of TLS 1.3 groups. It is linked into the addon, so that the one file, with
 * one copy of the kernels, is both Node's addon and OpenSSL's module.
 */
#ifndef LATTICE_TLS_PROVIDER_H
#define LATTICE_TLS_PROVIDER_H

#include "openssl.h"

/*
 * Loaded under the second name, it offers the research groups, and under any other the rest. So a
 * process can add the research groups later. Mirrored in src/cli/tls-command.ts.
 */
#define TLS_STANDARD_PROVIDER "lattice-kem"
#define TLS_RESEARCH_PROVIDER "lattice-kem-research"

#ifdef _WIN32
__declspec(dllexport) OSSL_provider_init_fn OSSL_provider_init;
#else
__attribute__((visibility("default"))) OSSL_provider_init_fn OSSL_provider_init;
#endif

#endif
