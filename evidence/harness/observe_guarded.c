/* The sanitizers do the observing, and end the program at the first fault. */
#include "guarded.h"
#include "replay.h"
#include <sanitizer/asan_interface.h>

kem_status observe(kem_context *context, const kem_call *call, uint32_t figures[2]) {
  (void)figures;
  return run_guarded(context, call);
}

/* A failed range assertion is an illegal instruction. This has it reported with its line. */
__attribute__((visibility("default"))) const char *__asan_default_options(void) {
  return "handle_sigill=1";
}
