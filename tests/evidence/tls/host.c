#include "host.h"

long blocks_held;
_Thread_local unsigned denial_countdown;
bool blocks_are_short;

/* The kernels are not instrumented here, so the provider copies and wipes with these instead. */
void avx2_copy_bytes(void *out, const void *in, size_t length);
void avx2_wipe_bytes(void *bytes, size_t length);

void avx2_copy_bytes(void *out, const void *in, size_t length) {
  if (length) {
    memcpy(out, in, length);
  }
}

void avx2_wipe_bytes(void *bytes, size_t length) {
  memset(bytes, 0, length);
}

/* A stronger ordering would synchronise the threads, and so hide races from the sanitizer. */
static void count_blocks(long change) {
  __atomic_fetch_add(&blocks_held, change, __ATOMIC_RELAXED);
}

static bool is_denied(void) {
  return denial_countdown && !--denial_countdown;
}

/*
 * A block starts at the address that makes the provider use all its padding for alignment, so the
 * byte after its data is the first that the sanitizer guards. The block's length lies before it.
 */
#define BLOCK_OFFSET 17

static void *new_block(size_t length) {
  void *memory;
  size_t whole = BLOCK_OFFSET + length - blocks_are_short;
  require(!posix_memalign(&memory, 32, whole), "memory");
  memset(memory, 0, whole);
  *(size_t *)memory = length;
  count_blocks(1);
  return (uint8_t *)memory + BLOCK_OFFSET;
}

static void *allocate(size_t length, const char *file, int line) {
  (void)file;
  (void)line;
  return is_denied() ? NULL : new_block(length);
}

static void wipe_and_free(void *block, size_t length, const char *file, int line) {
  (void)file;
  (void)line;
  void *memory = (uint8_t *)block - BLOCK_OFFSET;
  require(*(size_t *)memory == length, "the whole block to be wiped");
  count_blocks(-1);
  free(memory);
}

static OSSL_FUNC_get_entropy_fn *real_get_entropy;

static size_t get_entropy(const OSSL_CORE_HANDLE *handle, unsigned char **out, int bits,
                          size_t least, size_t most) {
  require((size_t)bits == 8 * most, "a request for full entropy");
  if (is_denied()) {
    return 0;
  }
  unsigned char *drawn;
  size_t length = real_get_entropy(handle, &drawn, bits, least, most);
  *out = memcpy(new_block(length), drawn, length);
  OPENSSL_secure_clear_free(drawn, length);
  return length;
}

static void cleanup_entropy(const OSSL_CORE_HANDLE *handle, unsigned char *bytes, size_t length) {
  (void)handle;
  wipe_and_free(bytes, length, NULL, 0);
}

static int start_provider(const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *core,
                          const OSSL_DISPATCH **out, void **context) {
  /* The provider takes the first function of each number, so these four hide OpenSSL's. */
  OSSL_DISPATCH functions[256] = {
      TLS_FUNCTION(CRYPTO_ZALLOC, allocate),
      TLS_FUNCTION(CRYPTO_CLEAR_FREE, wipe_and_free),
      TLS_FUNCTION(GET_ENTROPY, get_entropy),
      TLS_FUNCTION(CLEANUP_ENTROPY, cleanup_entropy),
  };
  for (size_t i = 0; core[i].function_id; i++) {
    functions[4 + i] = core[i];
    if (core[i].function_id == OSSL_FUNC_GET_ENTROPY) {
      real_get_entropy = OSSL_FUNC_get_entropy(&core[i]);
    }
  }
  return OSSL_provider_init(handle, functions, out, context);
}

OSSL_PROVIDER *load_provider(OSSL_LIB_CTX *library, const char *name) {
  require(OSSL_PROVIDER_add_builtin(library, name, start_provider), "OpenSSL to take a provider");
  return OSSL_PROVIDER_try_load(library, name, true);
}
