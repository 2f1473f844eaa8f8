/* Not the addon: a library with each fault that the scans of the addon must find. */
#include "common.h"

char *getenv(const char *name);
__attribute__((visibility("default"))) uint32_t napi_register_module_v1(uint32_t a, uint32_t b);

static NOINLINE void use_avx(void) {
  __asm__ volatile("vzeroupper");
}

static __attribute__((constructor)) void run_unasked(void) {
  __asm__ volatile("");
}

uint32_t napi_register_module_v1(uint32_t a, uint32_t b) {
  if (getenv("PLANTED")) {
    use_avx();
  }
  return a / b;
}
