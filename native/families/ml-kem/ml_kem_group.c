#include "ml_kem_group.h"
#include "bytes.h"
#include "hash/keccak_group.h"
#include "ml_kem.h"

#define SYMMETRIC_BYTES ML_KEM_SYMMETRIC_BYTES

/* The frames of this file's functions, without their arrays that grow with the group. */
#define OWN_STACK_BYTES 4096

/* What a job carries from one step to the next. */
typedef struct {
  uint8_t message[SYMMETRIC_BYTES], key_hash[SYMMETRIC_BYTES]; /* the input of G */
  uint8_t secret[SYMMETRIC_BYTES], coins[SYMMETRIC_BYTES];     /* its output, K and r */
  uint8_t rejection_secret[SYMMETRIC_BYTES];
} job_values;

typedef struct {
  const ml_kem_scheme *s;
  kem_job *jobs;
  size_t count;
  job_values *values;
  uint8_t *random; /* `random_bytes` for each job */
} group;

INLINE size_t random_bytes(const ml_kem_scheme *s) {
  return (2 * s->rank + 1) * MAX_NOISE_BYTES;
}

INLINE size_t streams_bytes(const ml_kem_scheme *s) {
  return s->rank * s->rank * STREAM_BYTES;
}

/* PRF_eta(r, N) of every job, for N from `first` to `end` - 1. */
static NOINLINE void hash_noise(const group *g, const binomial *eta, size_t first, size_t end) {
  keccak_group hashes;
  keccak_group_start(&hashes, SHAKE256, binomial_bytes(eta, ML_KEM_N), SYMMETRIC_BYTES + 1);
  for (size_t i = 0; i < g->count; i++) {
    uint8_t *random = g->random + i * random_bytes(g->s);
    for (size_t nonce = first; nonce < end; nonce++) {
      keccak_group_add(&hashes, random + nonce * MAX_NOISE_BYTES, g->values[i].coins, nonce);
    }
  }
  keccak_group_finish(&hashes);
}

/* (K, r) = G(m || H(ek)), and all that K-PKE.Encrypt draws from r. */
static NOINLINE void derive(const group *g) {
  const ml_kem_scheme *s = g->s;
  keccak_group hashes;
  keccak_group_start(&hashes, SHA3_512, 2 * SYMMETRIC_BYTES, 2 * SYMMETRIC_BYTES);
  for (job_values *job = g->values; job < g->values + g->count; job++) {
    keccak_group_add(&hashes, job->secret, job->message, 0);
  }
  keccak_group_finish(&hashes);
  const size_t count = 2 * s->rank + 1, with_eta1 = s->eta1.eta == s->eta2.eta ? count : s->rank;
  hash_noise(g, &s->eta1, 0, with_eta1);
  hash_noise(g, &s->eta2, with_eta1, count);
}

static void encrypt(const group *g, size_t i, uint8_t *ciphertext, const void *key) {
  const job_values *values = &g->values[i];
  k_pke_encrypt_with(g->s, ciphertext, key, values->message, g->random + i * random_bytes(g->s));
  copy_bytes(g->jobs[i].shared_secret, values->secret, SYMMETRIC_BYTES);
}

/* These three return the size of their arrays. */
static NOINLINE size_t encapsulate_prepared(const group *g) {
  for (size_t i = 0; i < g->count; i++) {
    const ml_kem_public_key *key = (const void *)g->jobs[i].key;
    copy_bytes(g->values[i].message, g->jobs[i].coins, SYMMETRIC_BYTES);
    copy_bytes(g->values[i].key_hash, key->hash, SYMMETRIC_BYTES);
  }
  derive(g);
  for (size_t i = 0; i < g->count; i++) {
    encrypt(g, i, g->jobs[i].ciphertext, g->jobs[i].key);
  }
  return 0;
}

static NOINLINE size_t encapsulate(const group *g) {
  const ml_kem_scheme *s = g->s;
  uint8_t *streams = STACK_ARRAY(uint8_t, g->count *streams_bytes(s) + UNIFORM_SLACK);
  ml_kem_public_key *key = (void *)STACK_ARRAY(uint8_t, ml_kem_public_key_bytes(s));
  keccak_group key_hashes, matrices;
  keccak_group_start(&key_hashes, SHA3_256, SYMMETRIC_BYTES, packed_public_bytes(s));
  keccak_group_start(&matrices, SHAKE128, STREAM_BYTES, SYMMETRIC_BYTES + 2);
  uint8_t *stream = streams;
  for (size_t i = 0; i < g->count; i++) {
    const uint8_t *packed = g->jobs[i].key;
    copy_bytes(g->values[i].message, g->jobs[i].coins, SYMMETRIC_BYTES);
    keccak_group_add(&key_hashes, g->values[i].key_hash, packed, 0);
    for (size_t row = 0; row < s->rank; row++) {
      for (size_t column = 0; column < s->rank; column++, stream += STREAM_BYTES) {
        keccak_group_add(&matrices, stream, packed + s->vector_bytes, column | row << 8);
      }
    }
  }
  keccak_group_finish(&key_hashes);
  keccak_group_finish(&matrices);
  derive(g);
  for (size_t i = 0; i < g->count; i++) {
    kem_job *job = &g->jobs[i];
    if (k_pke_expand_public(s, key, job->key, streams + i * streams_bytes(s))) {
      encrypt(g, i, job->ciphertext, key);
    } else {
      job->status = KEM_PUBLIC_KEY_UNREDUCED;
    }
  }
  return g->count * streams_bytes(s);
}

static NOINLINE size_t decapsulate(const group *g) {
  const ml_kem_scheme *s = g->s;
  const size_t length = s->ciphertext_bytes, joined_bytes = SYMMETRIC_BYTES + length;
  uint8_t *joined = STACK_ARRAY(uint8_t, g->count *joined_bytes);
  /* K_bar = J(z || c) */
  keccak_group rejections;
  keccak_group_start(&rejections, SHAKE256, SYMMETRIC_BYTES, joined_bytes);
  for (size_t i = 0; i < g->count; i++) {
    const ml_kem_secret_key *secret = (const void *)g->jobs[i].key;
    uint8_t *z_and_ciphertext = joined + i * joined_bytes;
    k_pke_decrypt(s, g->values[i].message, g->jobs[i].ciphertext, secret->s_hat);
    copy_bytes(g->values[i].key_hash, public_key_of(s, secret)->hash, SYMMETRIC_BYTES);
    copy_bytes(z_and_ciphertext, secret->z, SYMMETRIC_BYTES);
    copy_bytes(z_and_ciphertext + SYMMETRIC_BYTES, g->jobs[i].ciphertext, length);
    keccak_group_add(&rejections, g->values[i].rejection_secret, z_and_ciphertext, 0);
  }
  keccak_group_finish(&rejections);
  derive(g);

  _Static_assert(PACK_SLACK <= SYMMETRIC_BYTES, "A ciphertext fits where z || c was.");
  uint8_t *expected = joined;
  for (size_t i = 0; i < g->count; i++) {
    const kem_job *job = &g->jobs[i];
    encrypt(g, i, expected, public_key_of(s, (const void *)job->key));
    /* Implicit rejection: K_bar takes the place of K' unless c = c'. */
    copy_bytes_if(bytes_differ(job->ciphertext, expected, length), job->shared_secret,
                  g->values[i].rejection_secret, SYMMETRIC_BYTES);
  }
  return g->count * joined_bytes;
}

size_t ml_kem_run_group(const void *scheme, kem_job_kind kind, kem_job *jobs, size_t count) {
  job_values values[KEM_GROUP] ALIGNED;
  const size_t all_random_bytes = count * random_bytes(scheme) + BINOMIAL_SLACK;
  const group g = {scheme, jobs, count, values, STACK_ARRAY(uint8_t, all_random_bytes)};
  for (size_t i = 0; i < count; i++) {
    jobs[i].status = KEM_OK;
  }
  size_t array_bytes = kind == JOB_DECAPSULATE   ? decapsulate(&g)
                       : kind == JOB_ENCAPSULATE ? encapsulate(&g)
                                                 : encapsulate_prepared(&g);
  return OWN_STACK_BYTES + all_random_bytes + array_bytes;
}
