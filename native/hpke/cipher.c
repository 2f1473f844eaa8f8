#include "cipher.h"
#include "bytes.h"
#include "hash/chacha20.h"

/* Sixteen of the twenty rounds each have this much of Poly1305's work beside them. */
#define BYTES_PER_ROUND (CHACHA20_BATCH_BYTES / 16)

typedef struct {
  vec stream[16];
  poly1305_multiplier r;
  poly1305_sum sum;
} cipher_state;

/*
 * Xors a batch of keystream into `data`. Meanwhile adds a batch at `ciphertext` to the sum, unless
 * that is NULL. It may be `data`, which is written last.
 */
static NOINLINE void run_batch(cipher_state *s, uint8_t *data, const uint8_t *ciphertext) {
  poly1305_sum sum = s->sum;
  vec x[16];
  UNROLL
  for (int i = 0; i < 16; i++) {
    x[i] = s->stream[i];
  }
  size_t end = ciphertext ? CHACHA20_BATCH_BYTES : 0;
  for (size_t at = 0; at < 20 * BYTES_PER_ROUND; at += 2 * BYTES_PER_ROUND) {
    UNROLL
    for (int diagonal = 0; diagonal < 2; diagonal++) {
      if (at < end) {
        UNROLL
        for (int i = 0; i < BYTES_PER_ROUND; i += POLY1305_BLOCK_BYTES) {
          /* Has r loaded anew. There are too few registers to hold it, so it would be copied. */
          __asm__ volatile("" : : "r"(s) : "memory");
          poly1305_block(&sum, &s->r, ciphertext + at + diagonal * BYTES_PER_ROUND + i);
        }
      }
      chacha20_round(x, diagonal);
    }
  }
  s->sum = sum;
  chacha20_finish(data, x, s->stream, true);
}

static NOINLINE void cipher_and_sum(cipher_state *s, uint8_t *data, size_t length, bool seals) {
  size_t done = 0, summed = 0;
  /* The sum is of the ciphertext, so in sealing it runs a batch behind. */
  for (; done + CHACHA20_BATCH_BYTES <= length; done += CHACHA20_BATCH_BYTES) {
    bool sums = !seals || done > 0;
    run_batch(s, data + done, sums ? data + summed : NULL);
    summed += sums ? CHACHA20_BATCH_BYTES : 0;
  }
  if (!seals) {
    poly1305_absorb(&s->sum, &s->r, data + summed, length - summed);
  }
  if (done < length) {
    uint8_t rest[CHACHA20_BATCH_BYTES] = {0};
    copy_bytes(rest, data + done, length - done);
    run_batch(s, rest, NULL);
    copy_bytes(data + done, rest, length - done);
  }
  if (seals) {
    poly1305_absorb(&s->sum, &s->r, data + summed, length - summed);
  }
}

void cipher_run(cipher_io *io, kem_hash_name name, size_t length) {
  cipher_state s;
  poly1305_start(&s.sum, &s.r, io->sum, io->mac_key);
  if (name == KEM_POLY1305) {
    poly1305_absorb(&s.sum, &s.r, io->data, length);
  } else {
    chacha20_start(s.stream, io->key, io->position);
    cipher_and_sum(&s, io->data, length, name == KEM_CHACHA20_SEAL);
  }
  poly1305_finish(io->sum, io->tag, &s.sum, io->mac_key);
}
