/* Apart from ml_kem.c, which the hybrids link without offering ML-KEM itself. */
#include "ml_kem.h"

const kem_construction ml_kem_construction = {
    .scheme_bytes = sizeof(ml_kem_scheme),
    .setup = ml_kem_setup,
    .generate = ml_kem_generate,
    .prepare_public = ml_kem_prepare_public,
    .prepare_secret = ml_kem_prepare_secret,
    .export_secret = ml_kem_export_secret,
    .export_public = ml_kem_export_public,
    .encapsulate = ml_kem_encapsulate,
    .encapsulate_prepared = ml_kem_encapsulate_prepared,
    .decapsulate = ml_kem_decapsulate,
};
