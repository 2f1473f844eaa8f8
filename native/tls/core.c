#include "core.h"

#define ALIGNMENT 32

const OSSL_ITEM tls_reasons[] = {
    {TLS_OUT_OF_MEMORY, "out of memory"},
    {TLS_NO_RANDOMNESS, "no randomness"},
    {TLS_UNSUPPORTED_PROCESSOR, "unsupported processor"},
    {TLS_UNKNOWN_GROUP, "unknown group"},
    {TLS_WRONG_SHARE_LENGTH, "wrong key share length"},
    {TLS_INVALID_SHARE, "invalid key share"},
    {TLS_WRONG_KEY, "wrong key"},
    {TLS_BUFFER_TOO_SMALL, "buffer too small"},
    {0, NULL},
};

static void (*find_function(const OSSL_DISPATCH *functions, int id))(void) {
  while (functions->function_id && functions->function_id != id) {
    functions++;
  }
  return functions->function_id ? functions->function : NULL;
}

bool tls_core_bind(tls_core *core, const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *functions) {
#define BIND(member, id)                                                                           \
  (core->member = (__typeof__(core->member))find_function(functions, OSSL_FUNC_##id))
  core->handle = handle;
  return BIND(get_params, CORE_GET_PARAMS) && BIND(new_error, CORE_NEW_ERROR) &&
         BIND(set_error, CORE_VSET_ERROR) && BIND(allocate, CRYPTO_ZALLOC) &&
         BIND(wipe_and_free, CRYPTO_CLEAR_FREE) && BIND(get_entropy, GET_ENTROPY) &&
         BIND(cleanup_entropy, CLEANUP_ENTROPY);
}

bool tls_fail(const tls_core *core, tls_reason reason, const char *format, ...) {
  va_list details;
  va_start(details, format);
  core->new_error(core->handle);
  core->set_error(core->handle, reason, format, details);
  va_end(details);
  return false;
}

/* Lies just before the aligned memory, and describes the larger block that OpenSSL gave. */
typedef struct {
  void *start;
  size_t length;
} block;

void *tls_allocate(const tls_core *core, size_t length) {
  length += sizeof(block) + ALIGNMENT - 1;
  uint8_t *start = core->allocate(length, NULL, 0);
  if (!start) {
    tls_fail(core, TLS_OUT_OF_MEMORY, NULL);
    return NULL;
  }
  block *aligned = (block *)__builtin_align_up(start + sizeof(block), ALIGNMENT);
  aligned[-1] = (block){start, length};
  return aligned;
}

void tls_free(const tls_core *core, void *memory) {
  if (memory) {
    const block *whole = (block *)memory - 1;
    core->wipe_and_free(whole->start, whole->length, NULL, 0);
  }
}

/*
 * This is the source that seeds OpenSSL's own generators, asked for full entropy. It keeps no state
 * in the process, so threads and forked workers never draw the same bytes.
 */
uint8_t *tls_random(const tls_core *core, size_t length) {
  uint8_t *bytes = NULL;
  size_t drawn = core->get_entropy(core->handle, &bytes, (int)(8 * length), length, length);
  if (drawn == length) {
    return bytes;
  }
  tls_free_random(core, bytes, drawn);
  tls_fail(core, TLS_NO_RANDOMNESS, NULL);
  return NULL;
}

void tls_free_random(const tls_core *core, uint8_t *bytes, size_t length) {
  if (bytes) {
    core->cleanup_entropy(core->handle, bytes, length);
  }
}

size_t tls_text_length(const char *text) {
  size_t length = 0;
  while (text[length]) {
    length++;
  }
  return length;
}

bool tls_same_text(const char *a, const char *b) {
  while (*a && *a == *b) {
    a++;
    b++;
  }
  return *a == *b;
}

OSSL_PARAM *tls_find_param(const OSSL_PARAM *params, const char *key, unsigned type) {
  for (; params && params->key; params++) {
    if (params->data_type == type && tls_same_text(params->key, key)) {
      return (OSSL_PARAM *)params;
    }
  }
  return NULL;
}
