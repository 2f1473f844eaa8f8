/*
 * Gives a harness the kernels of a shipped addon. ../support/image-programs.ts links the addon's bytes into
 * the program, and names the functions of one of its builds image_*.
 */
#include "api/kem.h"
#include "bytes.h"

#ifdef WINDOWS_IMAGE
#define IMAGE_ABI __attribute__((ms_abi))
#else
#define IMAGE_ABI
#endif

IMAGE_ABI size_t image_kem_context_bytes(uint32_t construction);
IMAGE_ABI void image_kem_setup(kem_context *context, uint32_t construction);
IMAGE_ABI kem_status image_kem_run(const kem_context *context, uint8_t *io, kem_operation operation,
                                   void *table);
IMAGE_ABI void image_kem_run_batch(const kem_context *context, kem_operation operation,
                                   kem_job *jobs, size_t count);
IMAGE_ABI void image_kem_hash(uint8_t *io, kem_hash_name name, size_t input_length,
                              size_t output_length);

size_t kem_context_bytes(uint32_t construction) {
  return image_kem_context_bytes(construction);
}

void kem_setup(kem_context *context, uint32_t construction) {
  image_kem_setup(context, construction);
}

kem_status kem_run(const kem_context *context, uint8_t *io, kem_operation operation, void *table) {
  return image_kem_run(context, io, operation, table);
}

void kem_run_batch(const kem_context *context, kem_operation operation, kem_job *jobs,
                   size_t count) {
  image_kem_run_batch(context, operation, jobs, count);
}

void kem_hash(uint8_t *io, kem_hash_name name, size_t input_length, size_t output_length) {
  image_kem_hash(io, name, input_length, output_length);
}

/* The addon's own `declassify` is made to jump here, for an observer that defines one. */
#pragma weak declassify
IMAGE_ABI void declassify_for_image(void *bytes, size_t length);
IMAGE_ABI void declassify_for_image(void *bytes, size_t length) {
  declassify(bytes, length);
}
