/*
 * FrodoKEM's noise stream, paired with the long hash of the message that the noise goes into. Each
 * is serial, but the hash can trail the stream in a second Keccak lane, where it costs next to
 * nothing. The schedule depends only on lengths.
 */
#ifndef LATTICE_FRODO_STREAM_PAIR_H
#define LATTICE_FRODO_STREAM_PAIR_H

#include "hash/keccak.h"

#define STREAM_PAIR_MAX_SUFFIX 32

typedef struct {
  uint64_t noise[25], hash[25];
  keccak_mode mode;
  size_t noise_used;       /* bytes of the current block */
  const uint8_t *unhashed; /* the first byte of the message that `hash` has not absorbed */
} stream_pair;

/* Starts the noise stream on `seed`, and the hash on `message`, which need not be written yet. */
void stream_pair_start(stream_pair *pair, keccak_mode mode, const uint8_t *seed, size_t seed_length,
                       const uint8_t *message);

/* Reads the next bytes of noise. Meanwhile the hash may advance up to `message_ready`. */
void stream_pair_squeeze(stream_pair *pair, void *noise, size_t length,
                         const uint8_t *message_ready);

/* Writes the hash of the message up to `message_end` and then a suffix. Ends the pair's use. */
void stream_pair_finish(stream_pair *pair, uint8_t *digest, size_t digest_length,
                        const uint8_t *message_end, const uint8_t *suffix, size_t suffix_length);

#endif
