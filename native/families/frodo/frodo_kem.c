/*
 * The steps bear the names of the specification (draft-longa-cfrg-frodokem). A prepared public key
 * is the key and then its hash, pkh. A secret key is its own prepared form.
 */
#include "frodo_kem.h"
#include "bytes.h"
#include "multiply.h"
#include "noise.h"
#include "pack.h"
#include "public_matrix.h"
#include "simd/simd.h"
#include "stream_pair.h"

#define MAX_SECRET_BYTES 32
#define KEY_NOISE_TAG 0x5f
#define CIPHERTEXT_NOISE_TAG 0x96
#define CHUNK_ENTRIES 256

typedef struct {
  frodo_scheme frodo;
  keccak_mode hash;
  /* Lengths in bytes. The message, k, s and the public key's hash are all as long as `secret`. */
  size_t secret, salt, noise_seed, public_key, ciphertext, secret_key;
  /* Offsets in a secret key: s, the public key, S transposed, then the public key's hash. */
  size_t matrix_offset, hash_offset;
} frodo_kem;

/* Starts r = SHAKE(tag || seedSE) beside a hash of `hashed`, and S = SampleMatrix(r). */
static void sample_secret(const frodo_kem *kem, stream_pair *streams, uint16_t *s, uint8_t tag,
                          const uint8_t *noise_seed, const uint8_t *hashed) {
  uint8_t input[1 + 2 * MAX_SECRET_BYTES];
  input[0] = tag;
  copy_bytes(input + 1, noise_seed, kem->noise_seed);
  stream_pair_start(streams, kem->hash, input, 1 + kem->noise_seed, hashed);
  size_t entries = matrix_entries(&kem->frodo.set);
  stream_pair_squeeze(streams, s, entries * sizeof *s, hashed);
  frodo_sample(&kem->frodo.set, s, s, entries);
}

/*
 * Pack(product + SampleMatrix(the rest of r)). It goes a chunk at a time, so that the paired hash
 * can follow: once i bytes are packed, it may read up to `hashed` + i.
 */
static NOINLINE void pack_with_errors(const frodo_parameters *set, stream_pair *streams,
                                      uint8_t *packed, const uint16_t *product, size_t entries,
                                      const uint8_t *hashed) {
  for (size_t done = 0; done < entries; done += CHUNK_ENTRIES) {
    size_t count = smaller(CHUNK_ENTRIES, entries - done), offset = done / 8 * set->log_q;
    uint16_t chunk[CHUNK_ENTRIES] ALIGNED;
    stream_pair_squeeze(streams, chunk, count * sizeof *chunk, hashed + offset);
    frodo_sample(set, chunk, chunk, count);
    for (size_t i = 0; i < count; i += LANES16) {
      vec_store(chunk + i, vec_add16(vec_load(chunk + i), vec_load(product + done + i)));
    }
    frodo_pack(packed + offset, chunk, count, set->log_q);
  }
}

/* Adds Encode(u): the message goes to the top bits of the entries, lowest bits first. */
static void add_message(const frodo_parameters *set, uint16_t square[SQUARE_ENTRIES],
                        const uint8_t *message) {
  for (size_t i = 0, position = 0; i < SQUARE_ENTRIES; i++) {
    for (size_t bit = set->log_q - set->bits; bit < set->log_q; bit++, position++) {
      square[i] += (message[position / 8] >> position % 8 & 1) << bit;
    }
  }
}

/* Decode: rounds each entry to the nearest value that `add_message` could have added. */
static void decode_message(const frodo_parameters *set, uint8_t *message,
                           const uint16_t square[SQUARE_ENTRIES]) {
  size_t log_step = set->log_q - set->bits;
  for (size_t row = 0; row < NBAR; row++) {
    uint32_t row_bits = 0;
    for (size_t j = 0; j < NBAR; j++) {
      uint32_t nearest = (square[row * NBAR + j] + (1u << (log_step - 1))) >> log_step;
      row_bits |= (nearest & ((1u << set->bits) - 1)) << j * set->bits;
    }
    for (size_t i = 0; i < set->bits; i++) {
      *message++ = (uint8_t)(row_bits >> 8 * i);
    }
  }
}

/*
 * What Encaps does and Decaps repeats: writes a ciphertext and the key k. `coins` is the message u
 * and the salt, and `table` may be null. `streams` is left hashing `hashed`, which is the ciphertext
 * that the shared secret will depend on.
 */
static NOINLINE void encrypt(const frodo_kem *kem, stream_pair *streams, uint8_t *ciphertext,
                             uint8_t *key, const uint8_t *public_key, const uint8_t *key_hash,
                             const frodo_table *table, const uint8_t *coins,
                             const uint8_t *hashed) {
  const frodo_parameters *set = &kem->frodo.set;
  /* seedSE || k = SHAKE(pkh || u || salt) */
  uint8_t seeds[4 * MAX_SECRET_BYTES];
  copy_bytes(seeds, key_hash, kem->secret);
  copy_bytes(seeds + kem->secret, coins, kem->secret + kem->salt);
  keccak_hash(kem->hash, seeds, kem->noise_seed + kem->secret, seeds, 2 * kem->secret + kem->salt);
  copy_bytes(key, seeds + kem->noise_seed, kem->secret);

  /* B' = S' A + E', and C = S' B + E'' + Encode(u). The errors join them as they are packed. */
  size_t entries = matrix_entries(set), both_entries = entries + SQUARE_ENTRIES;
  uint16_t *s = STACK_ENTRIES(entries), *b = STACK_ENTRIES(both_entries), *c = b + entries;
  sample_secret(kem, streams, s, CIPHERTEXT_NOISE_TAG, seeds, hashed);
  wipe_bytes(b, both_entries * sizeof *b);
  if (table) {
    frodo_add_s_times_table(&kem->frodo, b, s, table);
  } else {
    frodo_add_s_times_a(&kem->frodo, b, s, public_key);
  }
  frodo_add_s_times_b(set, c, s, public_key + SEED_A_BYTES);
  add_message(set, c, coins);
  pack_with_errors(set, streams, ciphertext, b, both_entries, hashed);
  copy_bytes(ciphertext + kem->ciphertext - kem->salt, coins + kem->secret, kem->salt);
}

/* The start of Decaps: u' = Decode(C - B' S). */
static NOINLINE void decrypt(const frodo_parameters *set, uint8_t *message,
                             const uint8_t *ciphertext, const uint16_t *s_transposed) {
  size_t entries = matrix_entries(set);
  uint16_t *b = STACK_ENTRIES(entries + SQUARE_ENTRIES), *c = b + entries, mask[SQUARE_ENTRIES];
  frodo_unpack(b, ciphertext, entries + SQUARE_ENTRIES, set->log_q);
  wipe_bytes(mask, sizeof mask);
  frodo_add_dot_products(mask, b, set->n, s_transposed, set->n);
  for (size_t i = 0; i < SQUARE_ENTRIES; i++) {
    c[i] -= mask[i];
  }
  decode_message(set, message, c);
}

static void hash_public_key(const frodo_kem *kem, uint8_t *key_hash, const uint8_t *public_key) {
  keccak_hash(kem->hash, key_hash, kem->secret, public_key, kem->public_key);
}

/* KeyGen. The seed is s || seedSE || z, seedA = SHAKE(z), and B = A S + E. */
static void generate(const void *context, uint8_t *public_key, void *prepared_secret,
                     const uint8_t *seed) {
  const frodo_kem *kem = context;
  const frodo_parameters *set = &kem->frodo.set;
  const uint8_t *noise_seed = seed + kem->secret, *z = noise_seed + kem->noise_seed;
  keccak_hash(kem->hash, public_key, SEED_A_BYTES, z, SEED_A_BYTES);

  size_t entries = matrix_entries(set);
  uint16_t *s_transposed = STACK_ENTRIES(entries), *b = STACK_ENTRIES(entries);
  uint8_t *packed_b = public_key + SEED_A_BYTES;
  stream_pair streams;
  sample_secret(kem, &streams, s_transposed, KEY_NOISE_TAG, noise_seed, public_key);
  wipe_bytes(b, entries * sizeof *b);
  frodo_add_a_times_s(&kem->frodo, b, public_key, s_transposed);
  pack_with_errors(set, &streams, packed_b, b, entries, packed_b);

  uint8_t *secret_key = prepared_secret;
  copy_bytes(secret_key, seed, kem->secret);
  copy_bytes(secret_key + kem->secret, public_key, kem->public_key);
  copy_bytes(secret_key + kem->matrix_offset, s_transposed, entries * sizeof *s_transposed);
  stream_pair_finish(&streams, secret_key + kem->hash_offset, kem->secret,
                     public_key + kem->public_key, NULL, 0);
}

/* Encaps: ss = SHAKE(c1 || c2 || salt || k). */
static void encapsulate_hashed(const frodo_kem *kem, uint8_t *ciphertext, uint8_t *shared_secret,
                               const uint8_t *public_key, const uint8_t *key_hash,
                               const frodo_table *table, const uint8_t *coins) {
  stream_pair streams;
  uint8_t key[MAX_SECRET_BYTES];
  encrypt(kem, &streams, ciphertext, key, public_key, key_hash, table, coins, ciphertext);
  stream_pair_finish(&streams, shared_secret, kem->secret, ciphertext + kem->ciphertext, key,
                     kem->secret);
}

static kem_status encapsulate(const void *context, uint8_t *ciphertext, uint8_t *shared_secret,
                              const uint8_t *public_key, const uint8_t *coins) {
  uint8_t key_hash[MAX_SECRET_BYTES];
  hash_public_key(context, key_hash, public_key);
  encapsulate_hashed(context, ciphertext, shared_secret, public_key, key_hash, NULL, coins);
  return KEM_OK;
}

static kem_status encapsulate_precomputed(const void *context, uint8_t *ciphertext,
                                          uint8_t *shared_secret, const void *prepared_public,
                                          const uint8_t *coins, const void *table) {
  const frodo_kem *kem = context;
  const uint8_t *public_key = prepared_public, *key_hash = public_key + kem->public_key;
  encapsulate_hashed(kem, ciphertext, shared_secret, public_key, key_hash, table, coins);
  return KEM_OK;
}

static kem_status encapsulate_prepared(const void *context, uint8_t *ciphertext,
                                       uint8_t *shared_secret, const void *prepared_public,
                                       const uint8_t *coins) {
  return encapsulate_precomputed(context, ciphertext, shared_secret, prepared_public, coins, NULL);
}

/* Decaps: as Encaps for u', with s in the place of k' unless the ciphertexts match. */
static kem_status decapsulate_precomputed(const void *context, uint8_t *shared_secret,
                                          const uint8_t *ciphertext, const void *prepared_secret,
                                          const void *table) {
  const frodo_kem *kem = context;
  const uint8_t *secret_key = prepared_secret;
  uint8_t coins[3 * MAX_SECRET_BYTES];
  decrypt(&kem->frodo.set, coins, ciphertext, (const uint16_t *)(secret_key + kem->matrix_offset));
  copy_bytes(coins + kem->secret, ciphertext + kem->ciphertext - kem->salt, kem->salt);

  stream_pair streams;
  uint8_t key[MAX_SECRET_BYTES], *expected = __builtin_alloca(kem->ciphertext);
  encrypt(kem, &streams, expected, key, secret_key + kem->secret, secret_key + kem->hash_offset,
          table, coins, ciphertext);
  copy_bytes_if(bytes_differ(expected, ciphertext, kem->ciphertext), key, secret_key, kem->secret);
  stream_pair_finish(&streams, shared_secret, kem->secret, ciphertext + kem->ciphertext, key,
                     kem->secret);
  return KEM_OK;
}

static kem_status decapsulate(const void *context, uint8_t *shared_secret,
                              const uint8_t *ciphertext, const void *prepared_secret) {
  return decapsulate_precomputed(context, shared_secret, ciphertext, prepared_secret, NULL);
}

static kem_status prepare_public(const void *context, void *prepared_public,
                                 const uint8_t *public_key) {
  const frodo_kem *kem = context;
  copy_bytes(prepared_public, public_key, kem->public_key);
  hash_public_key(kem, (uint8_t *)prepared_public + kem->public_key, public_key);
  return KEM_OK;
}

static void export_secret(const void *context, uint8_t *secret_key, const void *prepared_secret) {
  copy_bytes(secret_key, prepared_secret, ((const frodo_kem *)context)->secret_key);
}

static void export_public(const void *context, uint8_t *public_key, const void *prepared_secret) {
  const frodo_kem *kem = context;
  copy_bytes(public_key, (const uint8_t *)prepared_secret + kem->secret, kem->public_key);
}

static kem_status prepare_secret(const void *context, void *prepared_secret,
                                 const uint8_t *secret_key) {
  export_secret(context, prepared_secret, secret_key);
  return KEM_OK;
}

static void setup(void *context, kem_sizes *sizes, const uint16_t *parameters) {
  frodo_kem *kem = context;
  frodo_scheme_setup(&kem->frodo, parameters);
  const frodo_parameters *set = &kem->frodo.set;
  size_t matrix_bytes = matrix_entries(set) * sizeof(uint16_t);
  kem->secret = secret_bytes(set);
  kem->hash = kem->secret == 16 ? SHAKE128 : SHAKE256;
  kem->salt = set->salted ? 2 * kem->secret : 0;
  kem->noise_seed = set->salted ? 2 * kem->secret : kem->secret;
  kem->public_key = public_key_bytes(set);
  kem->ciphertext = packed_bytes(set) + NBAR * set->log_q + kem->salt;
  kem->matrix_offset = kem->secret + kem->public_key;
  kem->hash_offset = kem->matrix_offset + matrix_bytes;
  kem->secret_key = kem->hash_offset + kem->secret;

  sizes->seed = kem->secret + kem->noise_seed + SEED_A_BYTES;
  sizes->coins = kem->secret + kem->salt;
  sizes->public_key = kem->public_key;
  sizes->prepared_public = kem->public_key + kem->secret;
  sizes->secret_key = sizes->prepared_secret = kem->secret_key;
  sizes->ciphertext = kem->ciphertext;
  sizes->shared_secret = kem->secret;
  sizes->stack = kem->ciphertext + 2 * matrix_bytes + strip_bytes(set) + FRODO_FRAME_BYTES;
  sizes->table = frodo_table_bytes(set);
}

const kem_construction frodo_kem_construction = {
    .scheme_bytes = sizeof(frodo_kem),
    .setup = setup,
    .generate = generate,
    .prepare_public = prepare_public,
    .prepare_secret = prepare_secret,
    .export_secret = export_secret,
    .export_public = export_public,
    .encapsulate = encapsulate,
    .encapsulate_prepared = encapsulate_prepared,
    .decapsulate = decapsulate,
    .precompute = frodo_precompute,
    .encapsulate_precomputed = encapsulate_precomputed,
    .decapsulate_precomputed = decapsulate_precomputed,
};
