/* One whole exchange through the kernels' interface, between two marks that plugin.c sees. */
#include "../../tests/kernels/probe/probe.h"
#include "api/kem.h"
#include "bytes.h"

#define IO_BYTES (1 << 18)

/* The system call sched_yield, which nothing else here makes. */
INLINE void mark(void) {
  __asm__ volatile("mov x8, #124\n svc #0" : : : "x0", "x8", "memory");
}

/* The buffer starts with a scheme's parameters, and the argument is its construction. */
PROBE(exchange) {
  static uint8_t making[IO_BYTES] ALIGNED, sending[IO_BYTES] ALIGNED, receiving[IO_BYTES] ALIGNED;
  kem_context *context = (kem_context *)buffer;
  CHECK(kem_context_bytes(argument) <= PROBE_BUFFER_BYTES);
  kem_setup(context, argument);
  const kem_sizes *size = &context->sizes;
  const kem_layout *make = &context->layouts[KEM_GENERATE];
  const kem_layout *send = &context->layouts[KEM_ENCAPSULATE];
  const kem_layout *receive = &context->layouts[KEM_DECAPSULATE];
  CHECK(make->end <= IO_BYTES && send->end <= IO_BYTES && receive->end <= IO_BYTES);
  uint64_t seed = 1;
  for (size_t i = 0; i < size->seed; i++) {
    making[make->input[0] + i] = (uint8_t)next_random(&seed);
  }
  for (size_t i = 0; i < size->coins; i++) {
    sending[send->input[1] + i] = (uint8_t)next_random(&seed);
  }

  mark();
  CHECK(kem_run(context, making, KEM_GENERATE, NULL) == KEM_OK);
  copy_bytes(sending + send->input[0], making + make->output[0], size->public_key);
  CHECK(kem_run(context, sending, KEM_ENCAPSULATE, NULL) == KEM_OK);
  copy_bytes(receiving + receive->input[0], sending + send->output[0], size->ciphertext);
  copy_bytes(receiving + receive->input[1], making + make->output[1], size->prepared_secret);
  CHECK(kem_run(context, receiving, KEM_DECAPSULATE, NULL) == KEM_OK);
  mark();

  CHECK(!bytes_differ(sending + send->output[1], receiving + receive->output[0],
                      size->shared_secret));
  return 0;
}
