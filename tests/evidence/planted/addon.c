/* Not the addon: a library with each fault that the scans of the addon must find. */
#include "common.h"

char *getenv(const char *name);
void run_unasked(void);
__attribute__((visibility("default"))) uint32_t napi_register_module_v1(uint32_t a, uint32_t b);

static NOINLINE void use_extension(void) {
#ifdef __aarch64__
  __asm__ volatile(".arch_extension aes\n aese v0.16b, v0.16b");
#else
  __asm__ volatile("vzeroupper");
#endif
}

/* On Windows it is linked as the entry point. */
__attribute__((constructor)) void run_unasked(void) {
  __asm__ volatile("");
}

uint32_t napi_register_module_v1(uint32_t a, uint32_t b) {
  if (getenv("PLANTED")) {
    use_extension();
  }
  return a / b;
}
