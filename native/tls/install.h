/* Adds the provider to the OpenSSL of the program that loaded the addon. */
#ifndef LATTICE_TLS_INSTALL_H
#define LATTICE_TLS_INSTALL_H

#include "node/binding.h"

/*
 * `installTlsProvider(research: boolean)` in JavaScript. Any thread may call it, any number of
 * times. It throws an Error that gives the reason if it cannot.
 */
napi_value tls_install_provider(napi_env env, napi_callback_info info);

#endif
