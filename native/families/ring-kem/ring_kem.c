#include "ring_kem.h"
#include "bytes.h"
#include "ring_pke.h"

#define TAG_BYTES 32

typedef struct {
  uint16_t id, cca, n, q, eta_secret, eta_error, du, dv, kappa;
} ring_parameters;

/* A prepared secret key is s_hat. The CCA form follows it with z and then its public key. */
INLINE uint8_t *rejection_key_of(const ring_scheme *s, const void *prepared) {
  return (uint8_t *)prepared + s->ring.n * sizeof(int16_t);
}

INLINE ring_public_key *public_key_of(const ring_scheme *s, const void *prepared) {
  return (ring_public_key *)(rejection_key_of(s, prepared) + MAX_KAPPA);
}

#define NEW_PUBLIC_KEY(s) ((ring_public_key *)STACK_ARRAY(uint8_t, ring_public_key_bytes(s)))

void ring_kem_setup(ring_scheme *s, kem_sizes *sizes, const uint16_t *parameters,
                    message_code code) {
  const ring_parameters *p = (const void *)parameters;
  const uint32_t n = p->n, kappa = p->kappa;
  const int coefficient_bits = 32 - __builtin_clz(p->q);
  if (p->id) {
    ring_setup_cyclotomic(&s->ring, n, p->q);
    s->domain = (uint8_t)(2 * p->id + p->cca);
  } else {
    ring_setup_natural(&s->ring, n, p->q, n == 1024 ? 7 : 10968); /* the submission's roots */
  }
  product_setup(&s->product, &s->ring);
  uniform_setup(&s->uniform, &s->ring, 16);
  binomial_setup(&s->secret_noise, p->eta_secret);
  binomial_setup(&s->error_noise, p->eta_error);
  packing_setup(&s->coefficients, coefficient_bits);
  packing_setup(&s->u_fields, p->du ? p->du : coefficient_bits);
  packing_setup(&s->v_fields, p->dv);
  s->code = code;
  s->cca = p->cca;
  s->compresses_u = p->du;
  s->kappa = kappa;
  s->poly_bytes = packed_bytes(&s->coefficients, n);
  s->public_key_bytes = s->poly_bytes + RHO_BYTES;
  s->u_bytes = packed_bytes(&s->u_fields, n);
  s->encryption_bytes = s->u_bytes + packed_bytes(&s->v_fields, n);

  size_t poly = n * sizeof(int16_t),
         noise = binomial_bytes(&s->secret_noise, n) + 2 * binomial_bytes(&s->error_noise, n);
  size_t deepest_call =
      poly + (product_stack_bytes(&s->ring) > poly ? product_stack_bytes(&s->ring) : poly);
  /* Encryption's caller holds a public key, or in a CCA decapsulation two ciphertexts. */
  size_t held = 2 * (s->cca && s->encryption_bytes > poly ? s->encryption_bytes : poly);
  *sizes = (kem_sizes){
      .seed = s->cca ? 2 * kappa : kappa,
      .coins = kappa,
      .public_key = s->public_key_bytes,
      .secret_key = s->poly_bytes + (s->cca ? s->public_key_bytes + 2 * kappa : 0),
      .ciphertext = s->encryption_bytes + (s->cca ? TAG_BYTES : 0),
      .shared_secret = kappa,
      .prepared_public = ring_public_key_bytes(s),
      .prepared_secret = poly + (s->cca ? MAX_KAPPA + ring_public_key_bytes(s) : 0),
      .stack = 7168 + held + 3 * poly + (noise > deepest_call ? noise : deepest_call),
  };
}

/* Key generation in both forms. A CCA seed is d and then z, and its key keeps the hash of pk. */
void ring_kem_generate(const void *scheme, uint8_t *public_key, void *prepared,
                       const uint8_t *seed) {
  const ring_scheme *s = scheme;
  ring_public_key *key = s->cca ? public_key_of(s, prepared) : NEW_PUBLIC_KEY(s);
  pke_generate(s, key, prepared, seed);
  pke_write_public(s, public_key, key);
  if (s->cca) {
    role_hash(s, key->hash, s->kappa, ROLE_PUBLIC_KEY, public_key, s->public_key_bytes);
    copy_bytes(rejection_key_of(s, prepared), seed + s->kappa, s->kappa);
  }
}

NOINLINE kem_status ring_kem_prepare_public(const void *scheme, void *prepared,
                                            const uint8_t *public_key) {
  const ring_scheme *s = scheme;
  ring_public_key *key = prepared;
  uint8_t *prefixed = STACK_ARRAY(uint8_t, MAX_PREFIX_BYTES + s->public_key_bytes);
  keccak_batch batch;
  keccak_batch_start(&batch);
  if (s->cca) {
    size_t length = prefix_input(s, prefixed, ROLE_PUBLIC_KEY, public_key, s->public_key_bytes);
    keccak_submit(&batch, SHAKE256, key->hash, s->kappa, prefixed, length);
  }
  return pke_read_public(s, &batch, key, public_key) ? KEM_OK : KEM_PUBLIC_KEY_UNREDUCED;
}

kem_status ring_kem_prepare_secret(const void *scheme, void *prepared, const uint8_t *secret_key) {
  const ring_scheme *s = scheme;
  /* The caller learns whether its key is well formed, and nothing about single fields. */
  bool valid = !reveal(pke_read_poly(s, prepared, secret_key));
  if (s->cca) {
    ring_public_key *key = public_key_of(s, prepared);
    uint8_t *public_key = STACK_ARRAY(uint8_t, s->public_key_bytes);
    const uint8_t *hash = secret_key + s->poly_bytes + s->public_key_bytes;
    copy_bytes(public_key, secret_key + s->poly_bytes, s->public_key_bytes);
    declassify(public_key, s->public_key_bytes); /* the secret key's copy of the public key */
    keccak_batch batch;
    keccak_batch_start(&batch);
    valid &= pke_read_public(s, &batch, key, public_key);
    copy_bytes(key->hash, hash, s->kappa);
    copy_bytes(rejection_key_of(s, prepared), hash + s->kappa, s->kappa);
  }
  return valid ? KEM_OK : KEM_SECRET_KEY_UNREDUCED;
}

void ring_kem_export_secret(const void *scheme, uint8_t *secret_key, const void *prepared) {
  const ring_scheme *s = scheme;
  pke_write_poly(s, secret_key, prepared);
  if (s->cca) {
    const ring_public_key *key = public_key_of(s, prepared);
    uint8_t *hash = secret_key + s->poly_bytes + s->public_key_bytes;
    pke_write_public(s, secret_key + s->poly_bytes, key);
    copy_bytes(hash, key->hash, s->kappa);
    copy_bytes(hash + s->kappa, rejection_key_of(s, prepared), s->kappa);
  }
}

void ring_kem_export_public(const void *scheme, uint8_t *public_key, const void *prepared) {
  const ring_scheme *s = scheme;
  if (s->cca) {
    pke_write_public(s, public_key, public_key_of(s, prepared));
  }
}

/* CPA encapsulation: the coins give a message and sigma, and the secret is the message's hash. */
static void encapsulate_cpa(const ring_scheme *s, keccak_batch *batch, uint8_t *ciphertext,
                            uint8_t *shared_secret, const ring_public_key *key,
                            const uint8_t *coins) {
  uint8_t message_and_sigma[2 * MAX_KAPPA];
  role_hash(s, message_and_sigma, 2 * s->kappa, ROLE_CPA_COINS, coins, s->kappa);
  pke_encrypt(s, batch, ciphertext, key, message_and_sigma, message_and_sigma + s->kappa);
  role_hash(s, shared_secret, s->kappa, ROLE_CPA_SECRET, message_and_sigma, s->kappa);
}

/* K, sigma and the tag derive from the message, so that the receiver can repeat it. */
static void seal(const ring_scheme *s, keccak_batch *batch, uint8_t *ciphertext, uint8_t *pre_key,
                 const ring_public_key *key, const uint8_t *message) {
  const size_t kappa = s->kappa;
  uint8_t input[2 * MAX_KAPPA], derived[2 * MAX_KAPPA + TAG_BYTES];
  copy_bytes(input, message, kappa);
  copy_bytes(input + kappa, key->hash, kappa);
  role_hash(s, derived, 2 * kappa + TAG_BYTES, ROLE_CCA_COINS, input, 2 * kappa);
  copy_bytes(pre_key, derived, kappa);
  pke_encrypt(s, batch, ciphertext, key, message, derived + kappa);
  copy_bytes(ciphertext + s->encryption_bytes, derived + 2 * kappa, TAG_BYTES);
}

/* CCA encapsulation: the secret is the hash of K and of the ciphertext's hash. */
static void encapsulate_cca(const ring_scheme *s, keccak_batch *batch, uint8_t *ciphertext,
                            uint8_t *shared_secret, const ring_public_key *key,
                            const uint8_t *coins) {
  uint8_t message[MAX_KAPPA], pre_key_and_hash[2 * MAX_KAPPA];
  role_hash(s, message, s->kappa, ROLE_CCA_MESSAGE, coins, s->kappa);
  seal(s, batch, ciphertext, pre_key_and_hash, key, message);
  role_hash(s, pre_key_and_hash + s->kappa, s->kappa, ROLE_CIPHERTEXT, ciphertext,
            s->encryption_bytes + TAG_BYTES);
  role_hash(s, shared_secret, s->kappa, ROLE_CCA_SECRET, pre_key_and_hash, 2 * s->kappa);
}

NOINLINE kem_status ring_kem_encapsulate_prepared(const void *scheme, uint8_t *ciphertext,
                                                  uint8_t *shared_secret, const void *prepared,
                                                  const uint8_t *coins) {
  const ring_scheme *s = scheme;
  keccak_batch batch;
  keccak_batch_start(&batch);
  (s->cca ? encapsulate_cca : encapsulate_cpa)(s, &batch, ciphertext, shared_secret, prepared,
                                               coins);
  return KEM_OK;
}

kem_status ring_kem_encapsulate(const void *scheme, uint8_t *ciphertext, uint8_t *shared_secret,
                                const uint8_t *public_key, const uint8_t *coins) {
  ring_public_key *key = NEW_PUBLIC_KEY(scheme);
  kem_status status = ring_kem_prepare_public(scheme, key, public_key);
  return status ? status
                : ring_kem_encapsulate_prepared(scheme, ciphertext, shared_secret, key, coins);
}

/* CCA decapsulation: seal again, and put z in K's place unless every byte matches. */
static NOINLINE void decapsulate_cca(const ring_scheme *s, uint8_t *shared_secret,
                                     const uint8_t *ciphertext, const void *prepared,
                                     const uint8_t *message) {
  const size_t kappa = s->kappa, length = s->encryption_bytes + TAG_BYTES;
  uint8_t *expected = STACK_ARRAY(uint8_t, MAX_PREFIX_BYTES + 2 * length),
          *prefixed = expected + length;
  uint8_t pre_key_and_hash[2 * MAX_KAPPA];

  /* The ciphertext's hash runs in one lane while the others draw the noise. */
  keccak_batch batch;
  keccak_batch_start(&batch);
  keccak_submit(&batch, SHAKE256, pre_key_and_hash + kappa, kappa, prefixed,
                prefix_input(s, prefixed, ROLE_CIPHERTEXT, ciphertext, length));
  seal(s, &batch, expected, pre_key_and_hash, public_key_of(s, prepared), message);
  copy_bytes_if(bytes_differ(ciphertext, expected, length), pre_key_and_hash,
                rejection_key_of(s, prepared), kappa);
  role_hash(s, shared_secret, kappa, ROLE_CCA_SECRET, pre_key_and_hash, 2 * kappa);
}

kem_status ring_kem_decapsulate(const void *scheme, uint8_t *shared_secret,
                                const uint8_t *ciphertext, const void *prepared) {
  const ring_scheme *s = scheme;
  uint8_t message[MAX_KAPPA];
  pke_decrypt(s, message, ciphertext, prepared);
  if (s->cca) {
    decapsulate_cca(s, shared_secret, ciphertext, prepared, message);
  } else {
    role_hash(s, shared_secret, s->kappa, ROLE_CPA_SECRET, message, s->kappa);
  }
  return KEM_OK;
}
