/*
 * Like the rest of this folder, this file is compiled once, for any processor. The build defines
 * EACH_BUILD, and makes EACH_GROUP and X25519_CONSTRUCTION from the rows in src/.
 */
#include "groups.h"
#include "bytes.h"
#include "node/processor.h"

#define DECLARE(build)                                                                             \
  extern __typeof__(kem_context_bytes) build##_kem_context_bytes;                                  \
  extern __typeof__(kem_setup) build##_kem_setup;                                                  \
  extern __typeof__(kem_run) build##_kem_run;                                                      \
  extern __typeof__(copy_bytes) build##_copy_bytes;                                                \
  extern __typeof__(wipe_bytes) build##_wipe_bytes;                                                \
  static const tls_kernels build##_kernels = {build##_kem_context_bytes, build##_kem_setup,        \
                                              build##_kem_run, build##_copy_bytes,                 \
                                              build##_wipe_bytes};
EACH_BUILD(DECLARE)

static const tls_kernels *fastest_kernels(void) {
#define TRY(build)                                                                                 \
  if (processor_runs_##build()) {                                                                  \
    return &build##_kernels;                                                                       \
  }
  EACH_BUILD(TRY)
  return NULL;
}

typedef struct {
  const char *name;
  uint16_t id, security_bits;
  tls_group_kind kind;
  bool with_x25519;
  uint8_t construction;
  uint16_t parameters[KEM_PARAMETER_WORDS];
} group_row;

#define ROW(...) {__VA_ARGS__},
static const group_row rows[] = {EACH_GROUP(ROW)};
#define ROW_COUNT (sizeof rows / sizeof *rows)

static kem_context *new_context(const tls_core *core, const tls_kernels *kernels,
                                uint32_t construction, const uint16_t *parameters) {
  kem_context *context = tls_allocate(core, kernels->context_bytes(construction));
  if (context) {
    kernels->copy(context->parameters, parameters, parameters ? sizeof context->parameters : 0);
    kernels->setup(context, construction);
  }
  return context;
}

static void add_sizes(kem_sizes *sum, const kem_sizes *part) {
  sum->seed += part->seed;
  sum->coins += part->coins;
  sum->public_key += part->public_key;
  sum->ciphertext += part->ciphertext;
  sum->shared_secret += part->shared_secret;
  sum->prepared_public += part->prepared_public;
  sum->prepared_secret += part->prepared_secret;
}

static bool add_group(tls_groups *groups, const tls_core *core, const tls_kernels *kernels,
                      const group_row *row) {
  tls_group *group = &groups->list[groups->count++];
  group->name = row->name;
  group->id = row->id;
  group->security_bits = row->security_bits;
  group->core = core;
  group->kernels = kernels;
  group->lattice = new_context(core, kernels, row->construction, row->parameters);
  if (!group->lattice) {
    return false;
  }
  add_sizes(&group->sizes, &group->lattice->sizes);
  if (row->with_x25519) {
    group->x25519 = groups->x25519;
    add_sizes(&group->sizes, &group->x25519->sizes);
  }
  return true;
}

tls_groups *tls_groups_new(const tls_core *core, unsigned kinds) {
  const tls_kernels *kernels = fastest_kernels();
  if (!kernels) {
    tls_fail(core, TLS_UNSUPPORTED_PROCESSOR,
             "lattice-kem needs AVX2, BMI2 and AES-NI on x86-64, and AES on arm64");
    return NULL;
  }
  tls_groups *groups = tls_allocate(core, sizeof *groups + ROW_COUNT * sizeof(tls_group));
  if (!groups) {
    return NULL;
  }
  groups->x25519 = new_context(core, kernels, X25519_CONSTRUCTION, NULL);
  bool made = groups->x25519;
  for (const group_row *row = rows; made && row < rows + ROW_COUNT; row++) {
    if (kinds >> row->kind & 1) {
      made = add_group(groups, core, kernels, row);
    }
  }
  if (!made) {
    tls_groups_free(core, groups);
    return NULL;
  }
  return groups;
}

void tls_groups_free(const tls_core *core, tls_groups *groups) {
  for (size_t i = 0; i < groups->count; i++) {
    tls_free(core, groups->list[i].lattice);
  }
  tls_free(core, groups->x25519);
  tls_free(core, groups);
}

typedef struct {
  const uint8_t *input[2];
  uint8_t *output[2];
} arguments;

static size_t input_bytes(const kem_sizes *sizes, kem_operation operation, size_t index) {
  switch (operation) {
  case KEM_GENERATE:
    return index ? 0 : sizes->seed;
  case KEM_PREPARE_PUBLIC:
    return index ? 0 : sizes->public_key;
  case KEM_ENCAPSULATE_PREPARED:
    return index ? sizes->coins : sizes->prepared_public;
  default:
    return index ? sizes->prepared_secret : sizes->ciphertext;
  }
}

/* Runs one part in an I/O region of its own, and moves each argument on to the next part's. */
static bool run_part(const tls_group *group, const kem_context *part, kem_operation operation,
                     arguments *next) {
  const kem_layout *layout = &part->layouts[operation];
  uint8_t *io = tls_allocate(group->core, layout->end);
  if (!io) {
    return false;
  }
  for (size_t i = 0; i < 2 && next->input[i]; i++) {
    size_t length = input_bytes(&part->sizes, operation, i);
    group->kernels->copy(io + layout->input[i], next->input[i], length);
    next->input[i] += length;
  }
  bool accepted = group->kernels->run(part, io, operation, NULL) == KEM_OK;
  for (size_t i = 0; i < 2 && next->output[i] && accepted; i++) {
    group->kernels->copy(next->output[i], io + layout->output[i], layout->output_bytes[i]);
    next->output[i] += layout->output_bytes[i];
  }
  tls_free(group->core, io);
  return accepted || tls_fail(group->core, TLS_INVALID_SHARE, "%s", group->name);
}

bool tls_group_run(const tls_group *group, kem_operation operation, const uint8_t *first_input,
                   const uint8_t *second_input, uint8_t *first_output, uint8_t *second_output) {
  arguments next = {{first_input, second_input}, {first_output, second_output}};
  return (!group->x25519 || run_part(group, group->x25519, operation, &next)) &&
         run_part(group, group->lattice, operation, &next);
}
