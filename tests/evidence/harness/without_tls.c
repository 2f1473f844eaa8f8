/* Stands in for the TLS provider, in an addon that holds a single build under its plain names. */
#include "node/binding.h"

napi_value tls_install_provider(napi_env env, napi_callback_info info);

napi_value tls_install_provider(napi_env env, napi_callback_info info) {
  (void)env, (void)info;
  return NULL;
}
