/* The two standard hybrids of ML-KEM-768 and X25519. Their parameters are ML-KEM's. */
#include "bare_x25519.h"
#include "families/ml-kem/ml_kem.h"
#include "families/pair/hashed_pair.h"

/* X25519MLKEM768 (RFC 10024) leaves all hashing to TLS. */
static void set_up_x25519_ml_kem(void *scheme, kem_sizes *sizes, const uint16_t *parameters) {
  pair_setup(scheme, sizes, &ml_kem_construction, parameters, &x25519_construction, NULL);
}

const kem_construction x25519_ml_kem_construction = {
    .scheme_bytes = PAIR_SCHEME_BYTES(ml_kem_scheme, base_table),
    .setup = set_up_x25519_ml_kem,
    PAIR_OPERATIONS(pair),
};

/* X-Wing (draft-connolly-cfrg-xwing-kem-10). */
static void set_up_x_wing(void *scheme, kem_sizes *sizes, const uint16_t *parameters) {
  static const char label[] = "\\.//^\\";
  set_up_x25519_ml_kem(scheme, sizes, parameters);
  hashed_pair_setup(scheme, sizes, label, sizeof label - 1);
}

const kem_construction x_wing_construction = {
    .scheme_bytes = PAIR_SCHEME_BYTES(ml_kem_scheme, base_table),
    .setup = set_up_x_wing,
    PAIR_OPERATIONS(hashed_pair),
};
