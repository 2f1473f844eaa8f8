/* One parameter set of the Ring-LWE engine, and its hash function. docs/reference/formats.md defines both. */
#ifndef LATTICE_RING_SCHEME_H
#define LATTICE_RING_SCHEME_H

#include "hash/keccak_series.h"
#include "ring/pack.h"
#include "ring/product.h"
#include "sample/binomial.h"
#include "sample/uniform.h"

#define RHO_BYTES 32
#define MAX_KAPPA 64

typedef struct {
  void (*add)(const ring *r, int16_t *poly, const uint8_t *message);
  void (*decode)(const ring *r, uint8_t *message, const int16_t *poly);
} message_code;

typedef struct {
  ring ring;
  product_tables product;
  uniform uniform;
  binomial secret_noise, error_noise;
  packing coefficients, u_fields, v_fields;
  message_code code;
  bool cca, compresses_u;
  uint8_t domain; /* follows the role in each hash; 0 in the NIST format, which has none */
  size_t kappa, poly_bytes, public_key_bytes, u_bytes, encryption_bytes;
} ring_scheme;

typedef enum {
  ROLE_KEY_SEEDS = 0x01,
  ROLE_CPA_COINS = 0x02,
  ROLE_CCA_MESSAGE = 0x04,
  ROLE_CCA_COINS = 0x08,
  ROLE_NOISE = 0x10,
  ROLE_CPA_SECRET = 0x11,
  ROLE_PUBLIC_KEY = 0x12,
  ROLE_CIPHERTEXT = 0x13,
  ROLE_CCA_SECRET = 0x14,
} hash_role;

#define MAX_PREFIX_BYTES 2

/* Writes the role's prefix and then `input` to `out`, for SHAKE256. Returns their length. */
size_t prefix_input(const ring_scheme *s, uint8_t *out, hash_role role, const uint8_t *input,
                    size_t length);

void role_hash(const ring_scheme *s, uint8_t *out, size_t out_length, hash_role role,
               const uint8_t *input, size_t length);

#endif
