#include "k_pke.h"
#include "bytes.h"
#include "ring/ntt.h"
#include "ring/poly.h"

#define SEED_BYTES ML_KEM_SYMMETRIC_BYTES

#define NEW_STREAMS(s) STACK_ARRAY(uint8_t, (s)->rank *(s)->rank *STREAM_BYTES + UNIFORM_SLACK)
#define NEW_NOISE(count) STACK_ARRAY(uint8_t, (count) * MAX_NOISE_BYTES + BINOMIAL_SLACK)

/* Starts XOF(rho || j || i) for A_hat's rows `first` to `end` - 1. Returns the last ticket. */
static NOINLINE size_t submit_rows(const ml_kem_scheme *s, keccak_batch *batch, uint8_t *streams,
                                   const uint8_t *rho, size_t first, size_t end) {
  uint8_t input[SEED_BYTES + 2] = {0};
  __builtin_memcpy(input, rho, SEED_BYTES);
  uint16_t numbers[ML_KEM_MAX_RANK * ML_KEM_MAX_RANK];
  size_t count = 0;
  for (size_t i = first; i < end; i++) {
    for (size_t j = 0; j < s->rank; j++) {
      numbers[count++] = (uint16_t)(j | i << 8);
    }
  }
  const keccak_series series = {.mode = SHAKE128,
                                .input = input,
                                .input_length = sizeof input,
                                .number_offset = SEED_BYTES,
                                .output_length = STREAM_BYTES,
                                .stride = STREAM_BYTES};
  return keccak_submit_few(batch, &series, streams + first * s->rank * STREAM_BYTES, numbers,
                           count);
}

/* Algorithm 7, SampleNTT, for each entry in row i of A_hat. The key holds them transposed. */
static NOINLINE void sample_row_vartime(const ml_kem_scheme *s, ml_kem_public_key *key,
                                        const uint8_t *streams, size_t i) {
  for (size_t j = 0; j < s->rank; j++) {
    int16_t *entry = key->polys[j * s->rank + i];
    const vec next_entry = vec_load(entry + ML_KEM_N); /* the sampler spills into it */
    if (!sample_uniform_from_blocks_vartime(&s->uniform, entry, ML_KEM_N,
                                            streams + (i * s->rank + j) * STREAM_BYTES,
                                            STREAM_BLOCKS)) {
      uint8_t input[SEED_BYTES + 2];
      copy_bytes(input, key->rho, SEED_BYTES);
      input[SEED_BYTES] = (uint8_t)j;
      input[SEED_BYTES + 1] = (uint8_t)i;
      sample_uniform_vartime(&s->uniform, entry, ML_KEM_N, input, sizeof input);
    }
    vec_store(entry + ML_KEM_N, next_entry);
  }
}

/* Starts section 4.1's PRF_eta(seed, N) for N from `first` to `end` - 1. */
static NOINLINE void submit_noise(keccak_batch *batch, uint8_t *random, const binomial *eta,
                                  const uint8_t *seed, size_t first, size_t end) {
  static const uint16_t nonces[2 * ML_KEM_MAX_RANK + 1] = {0, 1, 2, 3, 4, 5, 6, 7, 8};
  uint8_t input[SEED_BYTES + 1] = {0};
  __builtin_memcpy(input, seed, SEED_BYTES);
  const keccak_series series = {.mode = SHAKE256,
                                .input = input,
                                .input_length = sizeof input,
                                .number_offset = SEED_BYTES,
                                .output_length = binomial_bytes(eta, ML_KEM_N),
                                .stride = MAX_NOISE_BYTES};
  keccak_submit_few(batch, &series, random + first * MAX_NOISE_BYTES, nonces + first, end - first);
}

/* Algorithm 8, SamplePolyCBD, of the stream with this nonce. */
static void noise(const binomial *eta, ml_kem_poly out, const uint8_t *random, size_t nonce) {
  sample_binomial(eta, out, random + nonce * MAX_NOISE_BYTES, ML_KEM_N);
}

/* The NTT of a polynomial that is drawn with eta1. */
static NOINLINE void noise_hat(const ml_kem_scheme *s, ml_kem_poly out, const uint8_t *random,
                               size_t nonce) {
  noise(&s->eta1, out, random, nonce);
  ntt_forward_fips(&s->ring, out);
}

/* Algorithm 13, K-PKE.KeyGen, and the H(ek) of algorithm 16. */
NOINLINE void k_pke_generate(const ml_kem_scheme *s, uint8_t *packed, ml_kem_public_key *key,
                             ml_kem_poly *s_hat, const uint8_t *d) {
  const size_t rank = s->rank;
  uint8_t seeds[2 * SEED_BYTES], *streams = NEW_STREAMS(s), *random = NEW_NOISE(2 * rank);
  /* (rho, sigma) = G(d || k) */
  copy_bytes(seeds, d, SEED_BYTES);
  seeds[SEED_BYTES] = (uint8_t)rank;
  keccak_hash(SHA3_512, seeds, sizeof seeds, seeds, SEED_BYTES + 1);
  copy_bytes(key->rho, seeds, SEED_BYTES);
  declassify(key->rho, SEED_BYTES); /* sent in the public key */

  /*
   * H(ek) is one long chain, so it starts on the first entries of t_hat while the other lanes make
   * the last row of A_hat. That pays at rank 3, where the row leaves it a lane. It reads at most
   * STREAM_BLOCKS + 1 blocks meanwhile, which two packed entries cover.
   */
  _Static_assert((STREAM_BLOCKS + 1) * SHAKE256_RATE <= 2 * ML_KEM_POLY_BYTES, "H would overtake.");
  const size_t early = rank == 3 ? 2 : rank;
  keccak_batch batch;
  keccak_batch_start(&batch);
  submit_rows(s, &batch, streams, key->rho, 0, early);
  submit_noise(&batch, random, &s->eta1, seeds + SEED_BYTES, 0, 2 * rank);
  keccak_finish(&batch);

  multiplier *secret = STACK_ARRAY(multiplier, rank);
  for (size_t i = 0; i < rank; i++) {
    noise_hat(s, s_hat[i], random, i);
    multiplier_prepare(&s->product, &secret[i], s_hat[i]);
    poly_reduce(&s->ring, s_hat[i], s_hat[i]);
  }
  /* t_hat = A_hat * s_hat + e_hat, and ek = ByteEncode_12(t_hat) || rho. */
  for (size_t i = 0; i < rank; i++) {
    ml_kem_poly product ALIGNED;
    int16_t *t_hat = key->polys[rank * rank + i];
    sample_row_vartime(s, key, streams, i);
    noise_hat(s, t_hat, random, rank + i);
    inner_product(&s->product, product, key->polys + i, rank, secret, rank);
    poly_add_reduce(&s->ring, t_hat, product, t_hat);
    pack(&s->coefficients, packed + i * ML_KEM_POLY_BYTES, t_hat, ML_KEM_N);
    if (i + 1 == early) {
      size_t late_streams = submit_rows(s, &batch, streams, key->rho, early, rank);
      keccak_submit(&batch, SHA3_256, key->hash, sizeof key->hash, packed,
                    s->vector_bytes + SEED_BYTES);
      keccak_wait(&batch, late_streams);
    }
  }
  copy_bytes(packed + s->vector_bytes, key->rho, SEED_BYTES);
  keccak_finish(&batch);
}

/* The start of algorithm 14, which depends on the key alone, and section 7.2's modulus check. */
bool k_pke_expand_public(const ml_kem_scheme *s, ml_kem_public_key *key, const uint8_t *packed,
                         const uint8_t *streams) {
  int16_t *t_hat = key->polys[s->rank * s->rank];
  copy_bytes(key->rho, packed + s->vector_bytes, SEED_BYTES);
  for (size_t i = 0; i < s->rank; i++) {
    sample_row_vartime(s, key, streams, i);
  }
  unpack(&s->coefficients, t_hat, packed, s->rank * ML_KEM_N);
  return !poly_unreduced(&s->ring, t_hat, s->rank * ML_KEM_N);
}

NOINLINE bool k_pke_read_public(const ml_kem_scheme *s, keccak_batch *batch, ml_kem_public_key *key,
                                const uint8_t *packed) {
  uint8_t *streams = NEW_STREAMS(s);
  submit_rows(s, batch, streams, packed + s->vector_bytes, 0, s->rank);
  keccak_finish(batch);
  return k_pke_expand_public(s, key, packed, streams);
}

void k_pke_write_public(const ml_kem_scheme *s, uint8_t *packed, const ml_kem_public_key *key) {
  pack(&s->coefficients, packed, key->polys[s->rank * s->rank], s->rank * ML_KEM_N);
  copy_bytes(packed + s->vector_bytes, key->rho, SEED_BYTES);
}

/* Adds mu = Decompress_1(ByteDecode_1(m)), which is (q + 1) / 2 for a one. */
static void add_message(const ring *r, ml_kem_poly v, const uint8_t *message) {
  const vec half = vec_sub16(r->mod.q, vec_shr16(r->mod.q, 1));
  for (size_t i = 0; i < ML_KEM_N; i += LANES16) {
    vec_store(v + i, vec_add16(vec_load(v + i), vec_and(load_bit_masks(message + i / 8), half)));
  }
}

/* The rest of algorithm 14, K-PKE.Encrypt. */
void k_pke_encrypt_with(const ml_kem_scheme *s, uint8_t *ciphertext, const ml_kem_public_key *key,
                        const uint8_t *message, const uint8_t *random) {
  const ring *r = &s->ring;
  const size_t rank = s->rank;
  ml_kem_poly poly ALIGNED, error ALIGNED;
  multiplier *y_hat = STACK_ARRAY(multiplier, rank);
  for (size_t i = 0; i < rank; i++) {
    noise_hat(s, poly, random, i);
    multiplier_prepare(&s->product, &y_hat[i], poly);
  }

  /* u = NTT^-1(A_hat^T * y_hat) + e1, and as one more row v = NTT^-1(t_hat^T * y_hat) + e2 + mu. */
  for (size_t i = 0; i <= rank; i++) {
    inner_product(&s->product, poly, key->polys + i * rank, 1, y_hat, rank);
    ntt_inverse_fips(r, poly);
    noise(&s->eta2, error, random, rank + i);
    poly_add(r, poly, error);
    if (i == rank) {
      add_message(r, poly, message);
    }
    /* c1 and c2 are ByteEncode(Compress(...)) of them, with du and dv bits. */
    const packing *fields = i < rank ? &s->u_fields : &s->v_fields;
    poly_compress(r, poly, fields->bits);
    pack(fields, ciphertext, poly, ML_KEM_N);
    ciphertext += packed_bytes(fields, ML_KEM_N);
  }
}

NOINLINE void k_pke_encrypt(const ml_kem_scheme *s, keccak_batch *batch, uint8_t *ciphertext,
                            const ml_kem_public_key *key, const uint8_t *message,
                            const uint8_t *coins) {
  const size_t rank = s->rank;
  uint8_t *random = NEW_NOISE(2 * rank + 1);
  /* y draws with eta1, and e1 and e2 with eta2. If those are equal, one series serves all. */
  const size_t count = 2 * rank + 1, with_eta1 = s->eta1.eta == s->eta2.eta ? count : rank;
  submit_noise(batch, random, &s->eta1, coins, 0, with_eta1);
  if (with_eta1 < count) {
    submit_noise(batch, random, &s->eta2, coins, with_eta1, count);
  }
  keccak_finish(batch);
  k_pke_encrypt_with(s, ciphertext, key, message, random);
}

/* Algorithm 15, K-PKE.Decrypt. */
NOINLINE void k_pke_decrypt(const ml_kem_scheme *s, uint8_t *message, const uint8_t *ciphertext,
                            const ml_kem_poly *s_hat) {
  const ring *r = &s->ring;
  ml_kem_poly poly ALIGNED, w ALIGNED;
  multiplier *u_hat = STACK_ARRAY(multiplier, s->rank);
  /* u' and v' are Decompress(ByteDecode(...)) of c1 and c2. */
  for (size_t i = 0; i < s->rank; i++, ciphertext += packed_bytes(&s->u_fields, ML_KEM_N)) {
    unpack(&s->u_fields, poly, ciphertext, ML_KEM_N);
    poly_decompress(r, poly, s->u_fields.bits);
    ntt_forward_fips(r, poly);
    multiplier_prepare(&s->product, &u_hat[i], poly);
  }
  unpack(&s->v_fields, poly, ciphertext, ML_KEM_N);
  poly_decompress(r, poly, s->v_fields.bits);

  /* w = v' - NTT^-1(s_hat^T * NTT(u')) */
  inner_product(&s->product, w, s_hat, 1, u_hat, s->rank);
  ntt_inverse_fips(r, w);
  poly_sub_reduce(r, w, poly, w);

  /* m = ByteEncode_1(Compress_1(w)) */
  poly_compress(r, w, 1);
  for (size_t i = 0; i < ML_KEM_N; i += LANES16) {
    store_sign_bits(message + i / 8, vec_shl16(vec_load(w + i), 15));
  }
}
