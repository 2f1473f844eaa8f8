/*
 * HPKE's kernels, as `kem_hash` offers them. Every byte of `io` may be secret; only the name and
 * the lengths are public. An input too short for its header is left as it is.
 */
#include "api/hash.h"
#include "api/stack.h"
#include "bytes.h"
#include "cipher.h"
#include "hash/sha2.h"

#define KERNEL_STACK_BYTES 3072

/* The input is the key, padded with zeros to HMAC_KEY_BYTES, and then the message. */
static NOINLINE void hmac_in_place(uint8_t *io, size_t digest_bytes, size_t input_length,
                                   size_t output_length) {
  uint8_t digest[64];
  hmac_sha2(digest, digest_bytes, io, io + HMAC_KEY_BYTES, input_length - HMAC_KEY_BYTES);
  copy_bytes(io, digest, smaller(digest_bytes, output_length));
}

static NOINLINE void run_kernel(uint8_t *io, kem_hash_name name, size_t input_length,
                                size_t output_length) {
  SKIP_UNWIPED_STACK();
  if (name < KEM_CHACHA20_SEAL) {
    if (input_length >= HMAC_KEY_BYTES) {
      hmac_in_place(io, 32 + 16 * (name - KEM_HMAC_SHA256), input_length, output_length);
    }
  } else if (input_length >= sizeof(cipher_io)) {
    cipher_run((cipher_io *)io, name, input_length - sizeof(cipher_io));
  }
}

void hpke_kernel(uint8_t *io, kem_hash_name name, size_t input_length, size_t output_length) {
  run_kernel(io, name, input_length, output_length);
  wipe_stack(KERNEL_STACK_BYTES);
}
