/* MLKEM768-P256 and MLKEM1024-P384 (draft-irtf-cfrg-concrete-hybrid-kems). */
#include "bare_nist.h"
#include "families/ml-kem/ml_kem.h"
#include "families/pair/hashed_pair.h"

/* The parameters are the curve's bits, and then ML-KEM's. */
static void setup(void *scheme, kem_sizes *sizes, const uint16_t *parameters) {
  static const char p256[] = "MLKEM768-P256", p384[] = "MLKEM1024-P384";
  pair_setup(scheme, sizes, &ml_kem_construction, parameters + 1, &bare_nist_construction,
             parameters);
  if (parameters[0] == 256) {
    hashed_pair_setup(scheme, sizes, p256, sizeof p256 - 1);
  } else {
    hashed_pair_setup(scheme, sizes, p384, sizeof p384 - 1);
  }
}

const kem_construction nist_hybrid_construction = {
    .scheme_bytes = PAIR_SCHEME_BYTES(ml_kem_scheme, bare_nist_scheme),
    .setup = setup,
    PAIR_OPERATIONS(hashed_pair),
};
