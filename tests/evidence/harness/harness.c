#include "harness.h"

/* As the hosts do: zeroed and aligned, with no slack. */
static void *new_region(size_t length) {
  void *region;
  require(posix_memalign(&region, 32, length) == 0, "enough memory");
  return memset(region, 0, length);
}

kem_instance new_instance(const scheme_row *row) {
  size_t length = kem_context_bytes(row->construction);
  require(length, "a construction that this build holds");
  kem_context *context = new_region(length);
  memcpy(context->parameters, row->parameters, sizeof row->parameters);
  kem_setup(context, row->construction);
  return (kem_instance){context, context->sizes.table ? new_region(context->sizes.table) : NULL};
}

void free_instance(kem_instance kem) {
  free(kem.context);
  free(kem.table);
}

kem_status run_operation(kem_instance kem, uint8_t *io, const kem_call *call) {
  if (call->operation != HASH_OPERATION) {
    return kem_run(kem.context, io, call->operation, kem.table);
  }
  kem_hash(io, call->hash.name, call->input_bytes[0], call->hash.output_length);
  return KEM_OK;
}
