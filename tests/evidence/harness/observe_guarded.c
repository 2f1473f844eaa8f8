/* The sanitizers do the observing, and end the program at the first fault. */
#include "guarded.h"
#include "replay.h"
#include <sanitizer/asan_interface.h>

kem_status observe(kem_context *context, const kem_call *call, uint32_t figures[2]) {
  (void)figures;
  if (call->operation != HASH_OPERATION) {
    return run_guarded(context, call);
  }
  /* `kem_hash` works in place, and is promised no slack. */
  uint8_t *io = memcpy(malloc(call->input_bytes[0]), call->input[0], call->input_bytes[0]);
  kem_status status = run_operation(context, io, call);
  read_outputs(io, layout_of(context, HASH_OPERATION), call);
  free(io);
  return status;
}

/* A failed range assertion is an illegal instruction. This has it reported with its line. */
__attribute__((visibility("default"))) const char *__asan_default_options(void) {
  return "handle_sigill=1";
}
