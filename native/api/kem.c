#include "kem.h"
#include "bytes.h"
#include "constructions.h"
#include "hash/keccak.h"
#include "simd/simd.h"

/* Weak, so that each WebAssembly module links only its own family and the others are null. */
#define DECLARE(name) extern const kem_construction name __attribute__((weak));
EACH_CONSTRUCTION(DECLARE)

#define ADDRESS(name) &name,
static const kem_construction *const kem_constructions[] = {EACH_CONSTRUCTION(ADDRESS)};

#define HASH_STACK_BYTES 2048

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

void kem_setup(kem_context *context, uint32_t construction) {
  context->construction = construction;
  kem_constructions[construction]->setup(context->scheme, &context->sizes, context->parameters);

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
}

/*
 * Compilers pad and align what `alloca` returns, so the top of `wipe_stack`'s frame stays unwiped.
 * A function that starts with this keeps its callees' frames below that part.
 */
#define UNWIPED_BYTES 64
#define SKIP_UNWIPED_STACK()                                                                       \
  uint8_t skipped[UNWIPED_BYTES];                                                                  \
  __asm__ volatile("" : : "r"(skipped) : "memory")

/* Its frame covers the frames of the call that its caller made just before. */
static NOINLINE void wipe_stack(size_t length) {
  length = (length + 127) & ~(size_t)127;
  wipe_bytes(__builtin_alloca(length), length);
  vec_wipe_registers();
}

static NOINLINE kem_status dispatch(const kem_context *context, uint8_t *io,
                                    kem_operation operation) {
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
  default:
    return kem->decapsulate(scheme, out0, in0, in1);
  }
}

kem_status kem_run(const kem_context *context, uint8_t *io, kem_operation operation) {
  kem_status status = dispatch(context, io, operation);
  wipe_stack(context->sizes.stack);
  return status;
}

static NOINLINE void hash_in_place(uint8_t *io, kem_hash_name name, size_t input_length,
                                   size_t output_length) {
  SKIP_UNWIPED_STACK();
  static const keccak_mode modes[KEM_HASHES] = {SHAKE128, SHAKE256, SHA3_256, SHA3_512};
  keccak_hash(modes[name], io, output_length, io, input_length);
}

void kem_hash(uint8_t *io, kem_hash_name name, size_t input_length, size_t output_length) {
  hash_in_place(io, name, input_length, output_length);
  wipe_stack(HASH_STACK_BYTES);
}
