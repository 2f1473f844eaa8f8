/* In the drafts' names, M is the first half and X the second. */
#include "hashed_pair.h"
#include "bytes.h"
#include "hash/keccak_group.h"

#define SEED_BYTES 32
#define SHARED_SECRET_BYTES 32

/* The longest of any scheme: MLKEM768-P256's seeds, and MLKEM1024-P384's key and hash input. */
#define MAX_EXPANDED_BYTES 192
#define MAX_PUBLIC_KEY_BYTES 1665
#define MAX_TRANSCRIPT_BYTES 288

/* The frames of this file's functions; `hashed_pair_prepare_secret` has the largest. */
#define OWN_STACK_BYTES 2560

/* A prepared secret key is the seed, pk_X padded to 32 bytes, and the pair's prepared key. */
INLINE uint8_t *point_in(const void *prepared) {
  return (uint8_t *)prepared + SEED_BYTES;
}

INLINE uint32_t halves_offset(const pair_scheme *pair) {
  return SEED_BYTES + PAIR_PADDED(pair->second.sizes.public_key);
}

INLINE uint8_t *halves_in(const pair_scheme *pair, const void *prepared) {
  return (uint8_t *)prepared + halves_offset(pair);
}

void hashed_pair_setup(pair_scheme *pair, kem_sizes *sizes, const char *label, size_t label_bytes) {
  ASSERT(sizes->seed <= MAX_EXPANDED_BYTES && sizes->public_key <= MAX_PUBLIC_KEY_BYTES);
  ASSERT(sizes->shared_secret + 2 * pair->second.sizes.public_key + label_bytes <=
         MAX_TRANSCRIPT_BYTES);
  pair->label = label;
  pair->label_bytes = label_bytes;
  sizes->seed = sizes->secret_key = SEED_BYTES;
  sizes->shared_secret = SHARED_SECRET_BYTES;
  sizes->prepared_secret += halves_offset(pair);
  sizes->stack += OWN_STACK_BYTES;
}

/* expandDecapsulationKey: the halves' seeds are SHAKE256(sk). */
NOINLINE void hashed_pair_generate(const void *scheme, uint8_t *public_key, void *prepared,
                                   const uint8_t *seed) {
  const pair_scheme *pair = scheme;
  const kem_sizes *m = &pair->first.sizes, *x = &pair->second.sizes;
  uint8_t expanded[MAX_EXPANDED_BYTES + KEM_SLACK_BYTES] ALIGNED;
  keccak_hash(SHAKE256, expanded, m->seed + x->seed, seed, SEED_BYTES);
  pair_generate(pair, public_key, halves_in(pair, prepared), expanded);
  copy_bytes(prepared, seed, SEED_BYTES);
  copy_bytes(point_in(prepared), public_key + m->public_key, x->public_key);
}

kem_status hashed_pair_prepare_secret(const void *scheme, void *prepared,
                                      const uint8_t *secret_key) {
  uint8_t public_key[MAX_PUBLIC_KEY_BYTES] ALIGNED;
  hashed_pair_generate(scheme, public_key, prepared, secret_key);
  return KEM_OK;
}

void hashed_pair_export_secret(const void *scheme, uint8_t *secret_key, const void *prepared) {
  (void)scheme;
  copy_bytes(secret_key, prepared, SEED_BYTES);
}

void hashed_pair_export_public(const void *scheme, uint8_t *public_key, const void *prepared) {
  pair_export_public(scheme, public_key, halves_in(scheme, prepared));
}

/*
 * The combiner is SHA3-256(ss_M, ss_X, ct_X, pk_X, label). This completes its input, which already
 * starts with the two secrets, and returns its length.
 */
INLINE size_t complete(const pair_scheme *pair, uint8_t *transcript, const uint8_t *ciphertext,
                       const uint8_t *point) {
  const kem_sizes *m = &pair->first.sizes, *x = &pair->second.sizes;
  size_t length = m->shared_secret + x->shared_secret;
  copy_bytes(transcript + length, ciphertext + m->ciphertext, x->ciphertext);
  length += x->ciphertext;
  copy_bytes(transcript + length, point, x->public_key);
  length += x->public_key;
  copy_bytes(transcript + length, pair->label, pair->label_bytes);
  return length + pair->label_bytes;
}

/* Runs the combiner, unless the pair's `status` is a refusal. */
static NOINLINE kem_status combine(kem_status status, const pair_scheme *pair,
                                   uint8_t *shared_secret, uint8_t *transcript,
                                   const uint8_t *ciphertext, const uint8_t *point) {
  if (status != KEM_OK) {
    return status;
  }
  size_t length = complete(pair, transcript, ciphertext, point);
  keccak_hash(SHA3_256, shared_secret, SHARED_SECRET_BYTES, transcript, length);
  return KEM_OK;
}

kem_status hashed_pair_encapsulate(const void *scheme, uint8_t *ciphertext, uint8_t *shared_secret,
                                   const uint8_t *public_key, const uint8_t *coins) {
  const pair_scheme *pair = scheme;
  uint8_t transcript[MAX_TRANSCRIPT_BYTES] ALIGNED;
  kem_status status = pair_encapsulate(pair, ciphertext, transcript, public_key, coins);
  return combine(status, pair, shared_secret, transcript, ciphertext,
                 public_key + pair->first.sizes.public_key);
}

kem_status hashed_pair_encapsulate_prepared(const void *scheme, uint8_t *ciphertext,
                                            uint8_t *shared_secret, const void *prepared,
                                            const uint8_t *coins) {
  return hashed_pair_encapsulate_precomputed(scheme, ciphertext, shared_secret, prepared, coins,
                                             NULL);
}

NOINLINE kem_status hashed_pair_encapsulate_precomputed(const void *scheme, uint8_t *ciphertext,
                                                        uint8_t *shared_secret,
                                                        const void *prepared, const uint8_t *coins,
                                                        const void *table) {
  uint8_t transcript[MAX_TRANSCRIPT_BYTES] ALIGNED;
  kem_status status =
      pair_encapsulate_precomputed(scheme, ciphertext, transcript, prepared, coins, table);
  return combine(status, scheme, shared_secret, transcript, ciphertext, prepared);
}

kem_status hashed_pair_decapsulate(const void *scheme, uint8_t *shared_secret,
                                   const uint8_t *ciphertext, const void *prepared) {
  uint8_t transcript[MAX_TRANSCRIPT_BYTES] ALIGNED;
  kem_status status = pair_decapsulate(scheme, transcript, ciphertext, halves_in(scheme, prepared));
  return combine(status, scheme, shared_secret, transcript, ciphertext, point_in(prepared));
}

size_t hashed_pair_run_group(const void *scheme, kem_job_kind kind, kem_job *jobs, size_t count) {
  const pair_scheme *pair = scheme;
  /* Zeros follow each transcript, since the word in which it ends is read whole. */
  uint8_t transcripts[KEM_GROUP][MAX_TRANSCRIPT_BYTES + KEM_SLACK_BYTES] ALIGNED;
  kem_job halves[KEM_GROUP];
  wipe_bytes(transcripts, sizeof transcripts);
  for (size_t i = 0; i < count; i++) {
    halves[i] = jobs[i];
    halves[i].key = kind == JOB_DECAPSULATE ? halves_in(pair, jobs[i].key) : jobs[i].key;
    halves[i].shared_secret = transcripts[i];
  }
  size_t stack = pair_run_group(pair, kind, halves, count), length = 0;

  const size_t point_offset = kind == JOB_DECAPSULATE   ? SEED_BYTES
                              : kind == JOB_ENCAPSULATE ? pair->first.sizes.public_key
                                                        : 0;
  for (size_t i = 0; i < count; i++) {
    jobs[i].status = halves[i].status;
    length = complete(pair, transcripts[i], jobs[i].ciphertext, jobs[i].key + point_offset);
  }
  /* A refused job is hashed like the others, and its output is never read. */
  keccak_group hashes;
  keccak_group_start(&hashes, SHA3_256, SHARED_SECRET_BYTES, length);
  for (size_t i = 0; i < count; i++) {
    const uint8_t *transcript = transcripts[i];
    keccak_group_add(&hashes, jobs[i].shared_secret, transcript,
                     load64(transcript + length / 8 * 8));
  }
  keccak_group_finish(&hashes);
  return stack + sizeof transcripts + sizeof halves + sizeof hashes;
}
