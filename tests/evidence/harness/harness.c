#include "harness.h"

#define MAX_BATCH (KEM_GROUP + 1)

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

/*
 * The other jobs have the call's inputs, so that every lane holds its secret, and outputs of their
 * own. But the first has zeros for a public key or ciphertext, which most schemes with a curve refuse.
 */
static kem_status run_in_batch(kem_instance kem, uint8_t *io, const kem_call *call) {
  static uint8_t zeros[MAX_ARGUMENT_BYTES] ALIGNED, outputs[MAX_BATCH][2][1 << 15] ALIGNED;
  static kem_job jobs[MAX_BATCH];
  const kem_layout *layout = &kem.context->layouts[call->operation];
  require(call->batch <= MAX_BATCH, "a batch that fits the harness");
  for (size_t i = 0; i < call->batch; i++) {
    uint8_t *arguments[4] = {io + layout->input[0], io + layout->input[1], outputs[i][0],
                             outputs[i][1]};
    if (i + 1 == call->batch) {
      arguments[2] = io + layout->output[0];
      arguments[3] = io + layout->output[1];
    } else if (i == 0 && kem_kind_of(call->operation) != JOB_ENCAPSULATE_PREPARED) {
      arguments[0] = zeros;
    }
    jobs[i] = kem_job_of(call->operation, arguments, layout->table_bytes ? kem.table : NULL);
  }
  kem_run_batch(kem.context, call->operation, jobs, call->batch);
  return jobs[call->batch - 1].status;
}

kem_status run_operation(kem_instance kem, uint8_t *io, const kem_call *call) {
  if (call->batch) {
    return run_in_batch(kem, io, call);
  }
  if (call->operation != HASH_OPERATION) {
    return kem_run(kem.context, io, call->operation, kem.table);
  }
  kem_hash(io, call->hash.name, call->input_bytes[0], call->hash.output_length);
  return KEM_OK;
}
