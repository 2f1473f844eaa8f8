/* The sanitizers do the observing, and end the program at the first fault. */
#include "guarded.h"
#include "replay.h"
#include <sanitizer/asan_interface.h>

kem_status observe(kem_instance kem, const kem_call *call, bool is_first) {
  (void)is_first;
  return run_guarded(kem, call);
}

/* A failed range assertion is an illegal instruction. This has it reported with its line. */
__attribute__((visibility("default"))) const char *__asan_default_options(void) {
  return "handle_sigill=1";
}
