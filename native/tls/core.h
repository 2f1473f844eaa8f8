/*
 * Memory, randomness, errors and parameters, from the OpenSSL core that loaded the provider. They
 * all come through its table of functions and none through the linker, so the module also works in
 * a program that keeps libcrypto's symbols to itself.
 */
#ifndef LATTICE_TLS_CORE_H
#define LATTICE_TLS_CORE_H

#include "common.h"
#include "openssl.h"

typedef struct {
  const OSSL_CORE_HANDLE *handle;
  OSSL_FUNC_core_get_params_fn *get_params;
  OSSL_FUNC_core_new_error_fn *new_error;
  OSSL_FUNC_core_vset_error_fn *set_error;
  OSSL_FUNC_CRYPTO_zalloc_fn *allocate;
  OSSL_FUNC_CRYPTO_clear_free_fn *wipe_and_free;
  OSSL_FUNC_get_entropy_fn *get_entropy;
  OSSL_FUNC_cleanup_entropy_fn *cleanup_entropy;
} tls_core;

typedef enum {
  TLS_OUT_OF_MEMORY = 1,
  TLS_NO_RANDOMNESS,
  TLS_UNSUPPORTED_PROCESSOR,
  TLS_UNKNOWN_GROUP,
  TLS_WRONG_SHARE_LENGTH,
  TLS_INVALID_SHARE,
  TLS_WRONG_KEY,
  TLS_BUFFER_TOO_SMALL,
} tls_reason;

/* The text of each reason, from which Node makes an error's code. */
extern const OSSL_ITEM tls_reasons[];

/* An entry of a table of functions for OpenSSL. */
#define TLS_FUNCTION(id, function) {OSSL_FUNC_##id, (void (*)(void))(function)}

/* False if OpenSSL's table lacks one of the functions. */
bool tls_core_bind(tls_core *core, const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *functions);

/* Puts an error on OpenSSL's queue and returns false. `format` is printf's, and may be null. */
bool tls_fail(const tls_core *core, tls_reason reason, const char *format, ...);

/* Zeroed memory, aligned for the kernels. Null, with an error on the queue, if there is none. */
void *tls_allocate(const tls_core *core, size_t length);

/* Wipes and frees what `tls_allocate` gave, which may be null and may hold `core` itself. */
void tls_free(const tls_core *core, void *memory);

/* Fresh random bytes for `tls_free_random`, or null with an error on the queue. */
uint8_t *tls_random(const tls_core *core, size_t length);
void tls_free_random(const tls_core *core, uint8_t *bytes, size_t length);

size_t tls_text_length(const char *text);
bool tls_same_text(const char *a, const char *b);

/* The parameter with this key and type in a list, or null. The list may be null too. */
OSSL_PARAM *tls_find_param(const OSSL_PARAM *params, const char *key, unsigned type);

#endif
