#include "bare_x25519.h"
#include "bytes.h"
#include "x25519_group.h"

static void setup(void *table, kem_sizes *sizes, const uint16_t *parameters) {
  (void)parameters;
  base_table_fill(table);
  sizes->seed = sizes->coins = sizes->ciphertext = sizes->shared_secret = X25519_BYTES;
  sizes->public_key = sizes->prepared_public = X25519_BYTES;
  sizes->secret_key = sizes->prepared_secret = X25519_BYTES;
  sizes->table = sizeof(base_table);
  sizes->stack = X25519_STACK_BYTES;
}

static void export_public(const void *table, uint8_t *public_key, const void *prepared_secret) {
  x25519_run(&(x25519_job){.scalar = prepared_secret, .table = table, .result = public_key}, 1);
}

static void generate(const void *table, uint8_t *public_key, void *prepared_secret,
                     const uint8_t *seed) {
  copy_bytes(prepared_secret, seed, X25519_BYTES);
  export_public(table, public_key, seed);
}

static kem_status prepare_public(const void *table, void *prepared_public,
                                 const uint8_t *public_key) {
  (void)table;
  copy_bytes(prepared_public, public_key, X25519_BYTES);
  return x25519_has_large_order(public_key) ? KEM_OK : KEM_PUBLIC_KEY_SMALL_ORDER;
}

static kem_status prepare_secret(const void *table, void *prepared_secret,
                                 const uint8_t *secret_key) {
  (void)table;
  copy_bytes(prepared_secret, secret_key, X25519_BYTES);
  return KEM_OK;
}

static void export_secret(const void *table, uint8_t *secret_key, const void *prepared_secret) {
  (void)table;
  copy_bytes(secret_key, prepared_secret, X25519_BYTES);
}

static void precompute(const void *table, void *peer_table, const uint8_t *public_key) {
  (void)table;
  x25519_precompute(peer_table, public_key);
}

static kem_status encapsulate_precomputed(const void *table, uint8_t *ciphertext,
                                          uint8_t *shared_secret, const void *public_key,
                                          const uint8_t *coins, const void *peer_table) {
  x25519_job jobs[2] = {
      {.scalar = coins, .table = table, .result = ciphertext},
      {.scalar = coins, .point = public_key, .table = peer_table, .result = shared_secret},
  };
  x25519_run(jobs, 2);
  if (jobs[1].is_zero) {
    wipe_bytes(ciphertext, X25519_BYTES);
    return KEM_PUBLIC_KEY_SMALL_ORDER;
  }
  return KEM_OK;
}

static kem_status encapsulate(const void *table, uint8_t *ciphertext, uint8_t *shared_secret,
                              const uint8_t *public_key, const uint8_t *coins) {
  return encapsulate_precomputed(table, ciphertext, shared_secret, public_key, coins, NULL);
}

static kem_status encapsulate_prepared(const void *table, uint8_t *ciphertext,
                                       uint8_t *shared_secret, const void *prepared_public,
                                       const uint8_t *coins) {
  return encapsulate_precomputed(table, ciphertext, shared_secret, prepared_public, coins, NULL);
}

static kem_status decapsulate(const void *table, uint8_t *shared_secret, const uint8_t *ciphertext,
                              const void *prepared_secret) {
  (void)table;
  x25519_job job = {.scalar = prepared_secret, .point = ciphertext, .result = shared_secret};
  x25519_run(&job, 1);
  return job.is_zero ? KEM_CIPHERTEXT_SMALL_ORDER : KEM_OK;
}

const kem_construction x25519_construction = {
    .scheme_bytes = sizeof(base_table),
    .setup = setup,
    .generate = generate,
    .prepare_public = prepare_public,
    .prepare_secret = prepare_secret,
    .export_secret = export_secret,
    .export_public = export_public,
    .encapsulate = encapsulate,
    .encapsulate_prepared = encapsulate_prepared,
    .decapsulate = decapsulate,
    .precompute = precompute,
    .encapsulate_precomputed = encapsulate_precomputed,
    .run_group = GROUP_KERNEL(bare_x25519_run_group),
};
