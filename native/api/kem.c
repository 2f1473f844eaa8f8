#include "kem.h"
#include "constructions.h"
#include "jobs.h"
#include "stack.h"

/* Weak, so that each WebAssembly module links only its own family and the others are null. */
#define DECLARE(name, batch) extern const kem_construction name __attribute__((weak));
EACH_CONSTRUCTION(DECLARE)

#define ADDRESS(name, batch) &name,
static const kem_construction *const kem_constructions[] = {EACH_CONSTRUCTION(ADDRESS)};

size_t kem_context_bytes(uint32_t construction) {
  size_t count = sizeof kem_constructions / sizeof *kem_constructions;
  if (construction >= count || !kem_constructions[construction]) {
    return 0;
  }
  return sizeof(kem_context) + kem_constructions[construction]->scheme_bytes;
}

static uint32_t slot_bytes(uint32_t length) {
  return length ? (length + KEM_SLACK_BYTES + 31) & ~31u : 0;
}

static NOINLINE void lay_out(kem_layout *layout, uint32_t first_input, uint32_t second_input,
                             uint32_t first_output, uint32_t second_output) {
  layout->input[0] = 0;
  layout->input[1] = slot_bytes(first_input);
  layout->output[0] = layout->input[1] + slot_bytes(second_input);
  layout->output[1] = layout->output[0] + slot_bytes(first_output);
  layout->output_bytes[0] = first_output;
  layout->output_bytes[1] = second_output;
  layout->end = layout->output[1] + slot_bytes(second_output);
}

static NOINLINE void add_table(kem_layout *layout, const kem_layout *plain, uint32_t table_bytes) {
  *layout = *plain;
  layout->table_bytes = table_bytes;
}

void kem_setup(kem_context *context, uint32_t construction) {
  context->construction = construction;
  const kem_construction *kem = kem_constructions[construction];
  kem->setup(context->scheme, &context->sizes, context->parameters);

  const kem_sizes *size = &context->sizes;
  kem_layout *layouts = context->layouts;
  lay_out(&layouts[KEM_GENERATE], size->seed, 0, size->public_key, size->prepared_secret);
  lay_out(&layouts[KEM_PREPARE_PUBLIC], size->public_key, 0, size->prepared_public, 0);
  lay_out(&layouts[KEM_PREPARE_SECRET], size->secret_key, 0, size->prepared_secret, 0);
  lay_out(&layouts[KEM_EXPORT_SECRET], size->prepared_secret, 0, size->secret_key, 0);
  lay_out(&layouts[KEM_ENCAPSULATE], size->public_key, size->coins, size->ciphertext,
          size->shared_secret);
  lay_out(&layouts[KEM_ENCAPSULATE_PREPARED], size->prepared_public, size->coins, size->ciphertext,
          size->shared_secret);
  lay_out(&layouts[KEM_DECAPSULATE], size->ciphertext, size->prepared_secret, size->shared_secret,
          0);
  if (kem->export_public) {
    lay_out(&layouts[KEM_EXPORT_PUBLIC], size->prepared_secret, 0, size->public_key, 0);
  }
  if (size->table) {
    lay_out(&layouts[KEM_PRECOMPUTE], size->public_key, 0, 0, 0);
    layouts[KEM_PRECOMPUTE].table_bytes = size->table;
    if (kem->generate_precomputed) {
      add_table(&layouts[KEM_GENERATE_PRECOMPUTED], &layouts[KEM_GENERATE], size->table);
    }
    if (kem->encapsulate_precomputed) {
      add_table(&layouts[KEM_ENCAPSULATE_PRECOMPUTED], &layouts[KEM_ENCAPSULATE_PREPARED],
                size->table);
    }
    if (kem->decapsulate_precomputed) {
      add_table(&layouts[KEM_DECAPSULATE_PRECOMPUTED], &layouts[KEM_DECAPSULATE], size->table);
    }
  }
}

static NOINLINE kem_status dispatch(const kem_context *context, uint8_t *io,
                                    kem_operation operation, void *table) {
  SKIP_UNWIPED_STACK();
  const kem_construction *kem = kem_constructions[context->construction];
  const kem_layout *layout = &context->layouts[operation];
  const void *scheme = context->scheme;
  const uint8_t *in0 = io + layout->input[0], *in1 = io + layout->input[1];
  uint8_t *out0 = io + layout->output[0], *out1 = io + layout->output[1];

  switch (operation) {
  case KEM_GENERATE:
    kem->generate(scheme, out0, out1, in0);
    return KEM_OK;
  case KEM_PREPARE_PUBLIC:
    return kem->prepare_public(scheme, out0, in0);
  case KEM_PREPARE_SECRET:
    return kem->prepare_secret(scheme, out0, in0);
  case KEM_EXPORT_SECRET:
    kem->export_secret(scheme, out0, in0);
    return KEM_OK;
  case KEM_ENCAPSULATE:
    return kem->encapsulate(scheme, out0, out1, in0, in1);
  case KEM_ENCAPSULATE_PREPARED:
    return kem->encapsulate_prepared(scheme, out0, out1, in0, in1);
  case KEM_DECAPSULATE:
    return kem->decapsulate(scheme, out0, in0, in1);
  case KEM_EXPORT_PUBLIC:
    kem->export_public(scheme, out0, in0);
    return KEM_OK;
  case KEM_PRECOMPUTE:
    kem->precompute(scheme, table, in0);
    return KEM_OK;
  case KEM_GENERATE_PRECOMPUTED:
    kem->generate_precomputed(scheme, out0, out1, in0, table);
    return KEM_OK;
  case KEM_ENCAPSULATE_PRECOMPUTED:
    return kem->encapsulate_precomputed(scheme, out0, out1, in0, in1, table);
  default:
    return kem->decapsulate_precomputed(scheme, out0, in0, in1, table);
  }
}

kem_status kem_run(const kem_context *context, uint8_t *io, kem_operation operation, void *table) {
  kem_status status = dispatch(context, io, operation, table);
  wipe_stack(context->sizes.stack);
  return status;
}

/* The frames of `dispatch_groups` and `kem_run_jobs`. */
#define GROUP_FRAME_BYTES 512

static NOINLINE size_t dispatch_groups(const kem_context *context, kem_job_kind kind, kem_job *jobs,
                                       size_t count) {
  SKIP_UNWIPED_STACK();
  const kem_construction *kem = kem_constructions[context->construction];
  size_t deepest = 0;
  for (size_t done = 0; done < count; done += KEM_GROUP) {
    size_t stack =
        kem_run_jobs(kem, context->scheme, kind, jobs + done, smaller(count - done, KEM_GROUP));
    deepest = larger(stack, deepest);
  }
  return deepest + GROUP_FRAME_BYTES;
}

void kem_run_batch(const kem_context *context, kem_operation operation, kem_job *jobs,
                   size_t count) {
  wipe_stack(dispatch_groups(context, kem_kind_of(operation), jobs, count) + context->sizes.stack);
}
