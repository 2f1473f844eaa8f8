#include "pair.h"
#include "api/jobs.h"

/* The frames of this file's functions, above those of either half. */
#define OWN_STACK_BYTES 256

/* The arguments of a half's operation, led by its scheme. */
#define RUN(half, operation, ...)                                                                  \
  pair->half.kem->operation((const uint8_t *)pair + pair->half.offset, __VA_ARGS__)

/* The second half's part of an argument, and the first half's part of a prepared key. */
#define SECOND(argument, size) ((argument) + pair->first.sizes.size)
#define FIRST(prepared, size) ((uint8_t *)(prepared) + PAIR_PADDED(pair->second.sizes.size))

static NOINLINE void set_up_half(pair_scheme *pair, pair_half *half, size_t offset,
                                 const kem_construction *kem, const uint16_t *parameters) {
  half->kem = kem;
  half->offset = offset;
  kem->setup((uint8_t *)pair + offset, &half->sizes, parameters);
}

void pair_setup(pair_scheme *pair, kem_sizes *sizes, const kem_construction *first,
                const uint16_t *first_parameters, const kem_construction *second,
                const uint16_t *second_parameters) {
  set_up_half(pair, &pair->first, sizeof *pair, first, first_parameters);
  set_up_half(pair, &pair->second, sizeof *pair + PAIR_PADDED(first->scheme_bytes), second,
              second_parameters);
  const kem_sizes *a = &pair->first.sizes, *b = &pair->second.sizes;
  *sizes = (kem_sizes){
      .seed = a->seed + b->seed,
      .coins = a->coins + b->coins,
      .public_key = a->public_key + b->public_key,
      .secret_key = a->secret_key + b->secret_key,
      .ciphertext = a->ciphertext + b->ciphertext,
      .shared_secret = a->shared_secret + b->shared_secret,
      .prepared_public = a->prepared_public + PAIR_PADDED(b->prepared_public),
      .prepared_secret = a->prepared_secret + PAIR_PADDED(b->prepared_secret),
      .stack = (a->stack > b->stack ? a->stack : b->stack) + OWN_STACK_BYTES,
      .table = b->table,
  };
}

void pair_generate(const void *scheme, uint8_t *public_key, void *prepared, const uint8_t *seed) {
  const pair_scheme *pair = scheme;
  RUN(first, generate, public_key, FIRST(prepared, prepared_secret), seed);
  RUN(second, generate, SECOND(public_key, public_key), prepared, SECOND(seed, seed));
}

kem_status pair_prepare_public(const void *scheme, void *prepared, const uint8_t *public_key) {
  const pair_scheme *pair = scheme;
  kem_status status = RUN(first, prepare_public, FIRST(prepared, prepared_public), public_key);
  return status ? status : RUN(second, prepare_public, prepared, SECOND(public_key, public_key));
}

kem_status pair_prepare_secret(const void *scheme, void *prepared, const uint8_t *secret_key) {
  const pair_scheme *pair = scheme;
  kem_status status = RUN(first, prepare_secret, FIRST(prepared, prepared_secret), secret_key);
  return status ? status : RUN(second, prepare_secret, prepared, SECOND(secret_key, secret_key));
}

void pair_export_secret(const void *scheme, uint8_t *secret_key, const void *prepared) {
  const pair_scheme *pair = scheme;
  RUN(first, export_secret, secret_key, FIRST(prepared, prepared_secret));
  RUN(second, export_secret, SECOND(secret_key, secret_key), prepared);
}

void pair_export_public(const void *scheme, uint8_t *public_key, const void *prepared) {
  const pair_scheme *pair = scheme;
  RUN(first, export_public, public_key, FIRST(prepared, prepared_secret));
  RUN(second, export_public, SECOND(public_key, public_key), prepared);
}

kem_status pair_encapsulate(const void *scheme, uint8_t *ciphertext, uint8_t *shared_secret,
                            const uint8_t *public_key, const uint8_t *coins) {
  const pair_scheme *pair = scheme;
  kem_status status = RUN(first, encapsulate, ciphertext, shared_secret, public_key, coins);
  if (status != KEM_OK) {
    return status;
  }
  return RUN(second, encapsulate, SECOND(ciphertext, ciphertext),
             SECOND(shared_secret, shared_secret), SECOND(public_key, public_key),
             SECOND(coins, coins));
}

kem_status pair_encapsulate_prepared(const void *scheme, uint8_t *ciphertext,
                                     uint8_t *shared_secret, const void *prepared,
                                     const uint8_t *coins) {
  return pair_encapsulate_precomputed(scheme, ciphertext, shared_secret, prepared, coins, NULL);
}

NOINLINE kem_status pair_encapsulate_precomputed(const void *scheme, uint8_t *ciphertext,
                                                 uint8_t *shared_secret, const void *prepared,
                                                 const uint8_t *coins, const void *table) {
  const pair_scheme *pair = scheme;
  kem_status status = RUN(first, encapsulate_prepared, ciphertext, shared_secret,
                          FIRST(prepared, prepared_public), coins);
  if (status != KEM_OK) {
    return status;
  }
  ciphertext = SECOND(ciphertext, ciphertext);
  shared_secret = SECOND(shared_secret, shared_secret);
  coins = SECOND(coins, coins);
  return table ? RUN(second, encapsulate_precomputed, ciphertext, shared_secret, prepared, coins,
                     table)
               : RUN(second, encapsulate_prepared, ciphertext, shared_secret, prepared, coins);
}

kem_status pair_decapsulate(const void *scheme, uint8_t *shared_secret, const uint8_t *ciphertext,
                            const void *prepared) {
  const pair_scheme *pair = scheme;
  kem_status status =
      RUN(first, decapsulate, shared_secret, ciphertext, FIRST(prepared, prepared_secret));
  if (status != KEM_OK) {
    return status;
  }
  return RUN(second, decapsulate, SECOND(shared_secret, shared_secret),
             SECOND(ciphertext, ciphertext), prepared);
}

void pair_precompute(const void *scheme, void *table, const uint8_t *public_key) {
  const pair_scheme *pair = scheme;
  RUN(second, precompute, table, SECOND(public_key, public_key));
}

/* Both halves run for every job, and the first refusal counts. */
NOINLINE size_t pair_run_group(const void *scheme, kem_job_kind kind, kem_job *jobs, size_t count) {
  const pair_scheme *pair = scheme;
  kem_job firsts[KEM_GROUP], seconds[KEM_GROUP];
  for (size_t i = 0; i < count; i++) {
    const kem_job *job = &jobs[i];
    firsts[i] = seconds[i] = *job;
    firsts[i].table = NULL;
    if (kind == JOB_ENCAPSULATE) {
      seconds[i].key = SECOND(job->key, public_key);
    } else {
      firsts[i].key = kind == JOB_DECAPSULATE ? FIRST(job->key, prepared_secret)
                                              : FIRST(job->key, prepared_public);
    }
    seconds[i].coins = SECOND(job->coins, coins);
    seconds[i].ciphertext = SECOND(job->ciphertext, ciphertext);
    seconds[i].shared_secret = SECOND(job->shared_secret, shared_secret);
  }
  const uint8_t *start = scheme;
  size_t first = kem_run_jobs(pair->first.kem, start + pair->first.offset, kind, firsts, count);
  size_t second = kem_run_jobs(pair->second.kem, start + pair->second.offset, kind, seconds, count);
  for (size_t i = 0; i < count; i++) {
    jobs[i].status = firsts[i].status ? firsts[i].status : seconds[i].status;
  }
  return larger(first, second) + sizeof firsts + sizeof seconds + 2 * OWN_STACK_BYTES;
}
