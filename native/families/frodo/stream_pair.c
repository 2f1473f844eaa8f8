#include "stream_pair.h"
#include "bytes.h"
#include "hash/keccak_batch.h"

static NOINLINE void permute_both(uint64_t first[25], uint64_t second[25]) {
#if WORD_LANES == 1
  keccak_permute(first);
  keccak_permute(second);
#else
  words lanes[25];
  UNROLL
  for (size_t i = 0; i < 25; i++) {
    lanes[i] = (words){first[i], second[i]};
  }
  keccak_permute_lanes(lanes);
  UNROLL
  for (size_t i = 0; i < 25; i++) {
    first[i] = lanes[i][0];
    second[i] = lanes[i][1];
  }
#endif
}

/* Absorbs a block of the message if a whole one is ready. The hash is then due a permutation. */
static bool absorb_if_ready(stream_pair *pair, const uint8_t *message_ready) {
  size_t rate = keccak_rate(pair->mode);
  if ((size_t)(message_ready - pair->unhashed) < rate) {
    return false;
  }
  keccak_absorb_block(pair->hash, 1, pair->mode, pair->unhashed, rate);
  pair->unhashed += rate;
  return true;
}

void stream_pair_start(stream_pair *pair, keccak_mode mode, const uint8_t *seed, size_t seed_length,
                       const uint8_t *message) {
  keccak_absorb(pair->noise, mode, seed, seed_length);
  wipe_bytes(pair->hash, sizeof pair->hash);
  pair->mode = mode;
  pair->noise_used = keccak_rate(mode);
  pair->unhashed = message;
}

NOINLINE void stream_pair_squeeze(stream_pair *pair, void *noise, size_t length,
                                  const uint8_t *message_ready) {
  ASSERT(length % 8 == 0 && message_ready >= pair->unhashed);
  const size_t rate = keccak_rate(pair->mode);
  for (size_t done = 0; done < length;) {
    if (pair->noise_used == rate) {
      if (absorb_if_ready(pair, message_ready)) {
        permute_both(pair->noise, pair->hash);
      } else {
        keccak_permute(pair->noise);
      }
      pair->noise_used = 0;
    }
    size_t part = smaller(length - done, rate - pair->noise_used);
    for (size_t i = 0; i < part; i += 8) {
      store64((uint8_t *)noise + done + i, pair->noise[(pair->noise_used + i) / 8]);
    }
    pair->noise_used += part;
    done += part;
  }
}

void stream_pair_finish(stream_pair *pair, uint8_t *digest, size_t digest_length,
                        const uint8_t *message_end, const uint8_t *suffix, size_t suffix_length) {
  ASSERT(suffix_length <= STREAM_PAIR_MAX_SUFFIX && digest_length <= keccak_rate(pair->mode));
  while (absorb_if_ready(pair, message_end)) {
    keccak_permute(pair->hash);
  }

  uint8_t tail[SHAKE128_RATE + STREAM_PAIR_MAX_SUFFIX];
  size_t left = (size_t)(message_end - pair->unhashed);
  copy_bytes(tail, pair->unhashed, left);
  copy_bytes(tail + left, suffix, suffix_length);
  const uint8_t *tail_end = tail + left + suffix_length;
  pair->unhashed = tail;
  if (absorb_if_ready(pair, tail_end)) {
    keccak_permute(pair->hash);
  }
  keccak_absorb_block(pair->hash, 1, pair->mode, pair->unhashed,
                      (size_t)(tail_end - pair->unhashed));
  keccak_permute(pair->hash);
  copy_bytes(digest, pair->hash, digest_length);
}
