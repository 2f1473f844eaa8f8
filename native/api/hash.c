#include "hash.h"
#include "hash/keccak.h"
#include "stack.h"

#define HASH_STACK_BYTES 2048

static NOINLINE void hash_in_place(uint8_t *io, kem_hash_name name, size_t input_length,
                                   size_t output_length) {
  SKIP_UNWIPED_STACK();
  static const keccak_mode modes[KEM_KECCAK_HASHES] = {SHAKE128, SHAKE256, SHA3_256, SHA3_512};
  keccak_hash(modes[name], io, output_length, io, input_length);
}

/* Weak, so that a family's module links none of HPKE's kernels. */
__attribute__((weak)) void hpke_kernel(uint8_t *io, kem_hash_name name, size_t input_length,
                                       size_t output_length) {
  (void)io, (void)name, (void)input_length, (void)output_length;
  __builtin_trap();
}

void kem_hash(uint8_t *io, kem_hash_name name, size_t input_length, size_t output_length) {
  if (name >= KEM_KECCAK_HASHES) {
    hpke_kernel(io, name, input_length, output_length);
    return;
  }
  hash_in_place(io, name, input_length, output_length);
  wipe_stack(HASH_STACK_BYTES);
}
