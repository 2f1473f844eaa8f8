/* The exports of every WebAssembly module. Addresses are offsets into its linear memory. */
#include "api/kem.h"

/* Only JavaScript calls these functions, so no header declares them. */
#pragma clang diagnostic ignored "-Wmissing-prototypes"
#define EXPORT(name) __attribute__((export_name(name)))

extern uint8_t __heap_base;

/* Memory from here on belongs to the JavaScript side. */
EXPORT("heap_start") uint8_t *heap_start(void) {
  return &__heap_base;
}

EXPORT("context_bytes") size_t context_bytes(uint32_t construction) {
  return kem_context_bytes(construction);
}

EXPORT("setup") void setup(kem_context *context, uint32_t construction) {
  kem_setup(context, construction);
}

EXPORT("run")
kem_status run(const kem_context *context, uint8_t *io, kem_operation operation, void *table) {
  return kem_run(context, io, operation, table);
}

EXPORT("hash")
void hash(uint8_t *io, kem_hash_name name, size_t input_length, size_t output_length) {
  kem_hash(io, name, input_length, output_length);
}
