/*
 * Figure I of the paper: Alice is `generate` and `decapsulate`, and Bob is `encapsulate`. Section
 * 3.2 defines the rounding, the cross-rounding and rec. Both kinds of key are their own prepared
 * form.
 */
#include "frodo.h"
#include "bytes.h"
#include "hash/keccak_batch.h"
#include "multiply.h"
#include "noise.h"
#include "pack.h"
#include "public_matrix.h"

#define SEED_BYTES 32
#define HINT_BYTES (SQUARE_ENTRIES / 8)

typedef enum { SEED_A_DOMAIN, KEY_NOISE_DOMAIN, CIPHERTEXT_NOISE_DOMAIN } domain;

typedef struct {
  uint8_t seed[SEED_BYTES], domain, index;
} stream_name;

static stream_name name_stream(const uint8_t *seed, domain purpose, size_t index) {
  stream_name name = {.domain = (uint8_t)purpose, .index = (uint8_t)index};
  __builtin_memcpy(name.seed, seed, SEED_BYTES);
  return name;
}

/* A stream gives n samples of S, n of E and 8 of the last error, rounded up to whole vectors. */
static size_t stream_entries(const frodo_parameters *set) {
  return 2 * (size_t)set->n + 16;
}

/* Row k of each matrix comes from stream k. `s` and `e` are 8 x n. */
static NOINLINE void sample_matrices(const frodo_parameters *set, uint16_t *s, uint16_t *e,
                                     uint16_t square[SQUARE_ENTRIES], const uint8_t *seed,
                                     domain purpose) {
  size_t n = set->n, length = stream_entries(set);
  uint16_t *streams = STACK_ENTRIES(WORD_LANES * length);
  keccak_batch batch;
  keccak_batch_start(&batch);
  for (size_t first = 0; first < NBAR; first += WORD_LANES) {
    for (size_t lane = 0; lane < WORD_LANES; lane++) {
      stream_name name = name_stream(seed, purpose, first + lane);
      keccak_submit(&batch, SHAKE128, (uint8_t *)(streams + lane * length),
                    length * sizeof *streams, (const uint8_t *)&name, sizeof name);
    }
    keccak_finish(&batch);
    for (size_t lane = 0; lane < WORD_LANES; lane++) {
      uint16_t *stream = streams + lane * length, *rest = stream + 2 * n;
      size_t k = first + lane;
      frodo_sample(set, s + k * n, stream, n);
      frodo_sample(set, e + k * n, stream + n, n);
      frodo_sample(set, rest, rest, length - 2 * n);
      __builtin_memcpy(square + k * NBAR, rest, NBAR * sizeof *rest);
    }
  }
}

/* The key is the top bits of each entry, below q, in the bit order of `frodo_pack`. */
static void extract_key(const frodo_parameters *set, uint8_t *key,
                        const uint16_t square[SQUARE_ENTRIES]) {
  for (size_t i = 0; i < secret_bytes(set); i++) {
    key[i] = 0;
  }
  for (size_t i = 0, position = 0; i < SQUARE_ENTRIES; i++) {
    for (size_t bit = 1; bit <= set->bits; bit++, position++) {
      key[position / 8] |= (square[i] >> (set->log_q - bit) & 1) << (7 - position % 8);
    }
  }
}

/* Neighbouring key values are 2^log_step apart. */
static size_t log_step(const frodo_parameters *set) {
  return set->log_q - set->bits;
}

/* S, E <- chi; B = AS + E. The public key holds seed_A already. A comes from `table`, if any. */
static void generate_around(const frodo_scheme *scheme, uint8_t *public_key, uint8_t *secret_key,
                            const uint8_t *seed, const frodo_table *table) {
  const frodo_parameters *set = &scheme->set;
  size_t entries = matrix_entries(set);
  uint16_t *s_transposed = STACK_ENTRIES(entries), *e_transposed = STACK_ENTRIES(entries);
  uint16_t *b = STACK_ENTRIES(entries), unused[SQUARE_ENTRIES];
  sample_matrices(set, s_transposed, e_transposed, unused, seed, KEY_NOISE_DOMAIN);
  frodo_transpose(b, e_transposed, set->n);
  if (table) {
    frodo_add_table_times_s(scheme, b, table, s_transposed);
  } else {
    frodo_add_a_times_s(scheme, b, public_key, s_transposed);
  }
  frodo_pack(public_key + SEED_A_BYTES, b, entries, set->log_q);

  for (size_t i = 0; i < entries; i++) {
    secret_key[i] = (uint8_t)s_transposed[i];
  }
}

static void generate(const void *context, uint8_t *public_key, void *prepared_secret,
                     const uint8_t *seed) {
  stream_name name = name_stream(seed, SEED_A_DOMAIN, 0);
  keccak_hash(SHAKE128, public_key, SEED_A_BYTES, (const uint8_t *)&name, sizeof name);
  generate_around(context, public_key, prepared_secret, seed, NULL);
}

/* The server that caches A for a limited time (sections 6 and 7). */
static void generate_precomputed(const void *context, uint8_t *public_key, void *prepared_secret,
                                 const uint8_t *seed, const void *table) {
  const frodo_table *a = table;
  copy_bytes(public_key, a->seed_a, SEED_A_BYTES);
  generate_around(context, public_key, prepared_secret, seed, a);
}

/* S', E', E'' <- chi; B' = S'A + E'; V = S'B + E''. Sends B' and C, and keeps K. */
static kem_status encapsulate(const void *context, uint8_t *ciphertext, uint8_t *shared_secret,
                              const uint8_t *public_key, const uint8_t *coins) {
  const frodo_scheme *scheme = context;
  const frodo_parameters *set = &scheme->set;
  size_t entries = matrix_entries(set);
  uint16_t *s = STACK_ENTRIES(entries), *b = STACK_ENTRIES(entries), v[SQUARE_ENTRIES];
  sample_matrices(set, s, b, v, coins, CIPHERTEXT_NOISE_DOMAIN);
  frodo_add_s_times_a(scheme, b, s, public_key);
  frodo_add_s_times_b(set, v, s, public_key + SEED_A_BYTES);
  frodo_pack(ciphertext, b, entries, set->log_q);

  /* The hint C cross-rounds V: the half of its step that an entry lies in. K is the nearest step. */
  size_t log_half_step = log_step(set) - 1;
  for (size_t i = 0; i < NBAR; i++) {
    uint32_t hint = 0;
    for (size_t j = 0; j < NBAR; j++) {
      hint |= (v[i * NBAR + j] >> log_half_step & 1u) << j;
      v[i * NBAR + j] += 1 << log_half_step;
    }
    ciphertext[packed_bytes(set) + i] = (uint8_t)hint;
  }
  extract_key(set, shared_secret, v);
  return KEM_OK;
}

/* K = rec(B'S, C) */
static kem_status decapsulate(const void *context, uint8_t *shared_secret,
                              const uint8_t *ciphertext, const void *prepared_secret) {
  const frodo_parameters *set = &((const frodo_scheme *)context)->set;
  size_t entries = matrix_entries(set);
  uint16_t *s_transposed = STACK_ENTRIES(entries), *b = STACK_ENTRIES(entries), w[SQUARE_ENTRIES];
  const int8_t *secret_key = prepared_secret;
  for (size_t i = 0; i < entries; i++) {
    s_transposed[i] = (uint16_t)secret_key[i];
  }
  frodo_unpack(b, ciphertext, entries, set->log_q);

  /* A quarter or three quarters of a step moves the hinted half to the middle of its key value. */
  const uint8_t *hint = ciphertext + packed_bytes(set);
  for (size_t i = 0; i < SQUARE_ENTRIES; i++) {
    w[i] = (uint16_t)((2 * (hint[i / 8] >> i % 8 & 1) + 1) << (log_step(set) - 2));
  }
  frodo_add_dot_products(w, b, set->n, s_transposed, set->n);
  extract_key(set, shared_secret, w);
  return KEM_OK;
}

static kem_status prepare_public(const void *context, void *prepared_public,
                                 const uint8_t *public_key) {
  copy_bytes(prepared_public, public_key, public_key_bytes(&((const frodo_scheme *)context)->set));
  return KEM_OK;
}

static void export_secret(const void *context, uint8_t *secret_key, const void *prepared_secret) {
  copy_bytes(secret_key, prepared_secret, matrix_entries(&((const frodo_scheme *)context)->set));
}

static kem_status prepare_secret(const void *context, void *prepared_secret,
                                 const uint8_t *secret_key) {
  export_secret(context, prepared_secret, secret_key);
  return KEM_OK;
}

static kem_status encapsulate_prepared(const void *context, uint8_t *ciphertext,
                                       uint8_t *shared_secret, const void *prepared_public,
                                       const uint8_t *coins) {
  return encapsulate(context, ciphertext, shared_secret, prepared_public, coins);
}

static void setup(void *context, kem_sizes *sizes, const uint16_t *parameters) {
  frodo_scheme *scheme = context;
  frodo_scheme_setup(scheme, parameters);
  const frodo_parameters *set = &scheme->set;
  sizes->seed = sizes->coins = SEED_BYTES;
  sizes->public_key = sizes->prepared_public = public_key_bytes(set);
  sizes->secret_key = sizes->prepared_secret = matrix_entries(set);
  sizes->ciphertext = packed_bytes(set) + HINT_BYTES;
  sizes->shared_secret = secret_bytes(set);
  sizes->table = frodo_table_bytes(set);
  /* Key generation holds three matrices. The noise streams take about as much as a strip. */
  sizes->stack = 3 * matrix_entries(set) * sizeof(uint16_t) + strip_bytes(set) + FRODO_FRAME_BYTES;
}

const kem_construction frodo_construction = {
    .scheme_bytes = sizeof(frodo_scheme),
    .setup = setup,
    .generate = generate,
    .prepare_public = prepare_public,
    .prepare_secret = prepare_secret,
    .export_secret = export_secret,
    .encapsulate = encapsulate,
    .encapsulate_prepared = encapsulate_prepared,
    .decapsulate = decapsulate,
    .precompute = frodo_precompute,
    .generate_precomputed = generate_precomputed,
};
