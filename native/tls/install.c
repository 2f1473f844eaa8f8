#include "install.h"
#include "provider.h"
#include <stdbool.h>

/*
 * HOST gives a function of the host's OpenSSL, or null. The addon must also load in a host without
 * OpenSSL 3, so it may not import one in the usual way.
 *
 * Node unloads an addon when the last worker that loaded it ends, but OpenSSL keeps the provider's
 * functions for good. So `stay_loaded` must come first.
 */
#ifdef _WIN32
__declspec(dllimport) void *GetModuleHandleA(const char *name);
__declspec(dllimport) int GetModuleHandleExA(uint32_t flags, const void *address, void **module);
__declspec(dllimport) void *GetProcAddress(void *module, const char *name);
#define HOST(function) ((__typeof__(&function))GetProcAddress(GetModuleHandleA(NULL), #function))

static bool stay_loaded(void) {
  const uint32_t pin = 1, from_address = 4;
  void *module;
  return GetModuleHandleExA(pin | from_address, (const void *)stay_loaded, &module);
}
#else
#pragma weak OSSL_PROVIDER_available
#pragma weak OSSL_PROVIDER_add_builtin
#pragma weak OSSL_PROVIDER_try_load
#pragma weak EVP_default_properties_is_fips_enabled
#pragma weak ERR_clear_error
#define HOST(function) (&function)

/* The linker's `-z nodelete` has seen to it. */
static bool stay_loaded(void) {
  return true;
}
#endif

/* Returns why it failed, or null. */
static const char *install(const char *name) {
  if (!HOST(OSSL_PROVIDER_available) || !HOST(OSSL_PROVIDER_add_builtin) ||
      !HOST(OSSL_PROVIDER_try_load) || !HOST(EVP_default_properties_is_fips_enabled) ||
      !HOST(ERR_clear_error)) {
    return "this runtime does not offer OpenSSL 3 to addons";
  }
  if (HOST(EVP_default_properties_is_fips_enabled)(NULL)) {
    return "OpenSSL is in FIPS mode, and this provider is not FIPS-validated";
  }
  /*
   * If two threads get past the first test, OpenSSL keeps one provider and drops the other. Unless
   * the fallbacks are retained, it would never load its default provider.
   */
  const int retain_fallbacks = true;
  if (HOST(OSSL_PROVIDER_available)(NULL, name) ||
      (stay_loaded() && HOST(OSSL_PROVIDER_add_builtin)(NULL, name, OSSL_provider_init) &&
       HOST(OSSL_PROVIDER_try_load)(NULL, name, retain_fallbacks))) {
    return NULL;
  }
  /* Node would blame what is left on the queue on its next call into OpenSSL. */
  HOST(ERR_clear_error)();
  return "OpenSSL could not load the provider";
}

napi_value tls_install_provider(napi_env env, napi_callback_info info) {
  size_t count = 1;
  napi_value argument;
  bool research;
  const char *problem = "the addon got an argument of the wrong type";
  if (napi_get_cb_info(env, info, &count, &argument, NULL, NULL) == napi_ok &&
      napi_get_value_bool(env, argument, &research) == napi_ok) {
    problem = install(research ? TLS_RESEARCH_PROVIDER : TLS_STANDARD_PROVIDER);
  }
  if (problem) {
    napi_throw_error(env, NULL, problem);
  }
  return NULL;
}
