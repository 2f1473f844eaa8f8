/*
 * HPKE's kernels, as `kem_hash` offers them. Every byte of `io` may be secret; only the name and
 * the lengths are public. An input too short for its header is left as it is.
 */
#include "api/hash.h"
#include "api/stack.h"
#include "bytes.h"
#include "hash/chacha20.h"
#include "hash/poly1305.h"
#include "hash/sha2.h"

#define KERNEL_STACK_BYTES 3072

/*
 * The `io` of KEM_CHACHA20 and KEM_POLY1305, which ignore the output length. A long message passes
 * through `data` in pieces. Mirrored in src/hpke/chacha20-poly1305.ts.
 */
typedef struct {
  uint8_t key[32];
  uint8_t position[16]; /* the first block's counter, then the nonce */
  uint8_t mac_key[32];
  uint8_t tag[16];
  uint8_t sum[POLY1305_SUM_BYTES];
  uint8_t padding[32 - POLY1305_SUM_BYTES];
  uint8_t data[];
} cipher_io;

static NOINLINE void xor_keystream(cipher_io *io, size_t length) {
  vec state[16];
  uint8_t stream[CHACHA20_BATCH_BYTES];
  chacha20_start(state, io->key, io->position);
  for (size_t done = 0; done < length; done += sizeof stream) {
    chacha20_next(stream, state);
    uint8_t *data = io->data + done;
    size_t count = smaller(sizeof stream, length - done), i = 0;
    for (; i + VEC_BYTES <= count; i += VEC_BYTES) {
      vec_store(data + i, vec_xor(vec_load(data + i), vec_load(stream + i)));
    }
    for (; i < count; i++) {
      data[i] ^= stream[i];
    }
  }
}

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
  cipher_io *cipher = (cipher_io *)io;
  if (name < KEM_CHACHA20) {
    if (input_length >= HMAC_KEY_BYTES) {
      hmac_in_place(io, 32 + 16 * (name - KEM_HMAC_SHA256), input_length, output_length);
    }
  } else if (input_length >= sizeof *cipher) {
    size_t length = input_length - sizeof *cipher;
    if (name == KEM_CHACHA20) {
      xor_keystream(cipher, length);
    } else {
      poly1305_absorb(cipher->sum, cipher->tag, cipher->mac_key, cipher->data, length);
    }
  }
}

void hpke_kernel(uint8_t *io, kem_hash_name name, size_t input_length, size_t output_length) {
  run_kernel(io, name, input_length, output_length);
  wipe_stack(KERNEL_STACK_BYTES);
}
