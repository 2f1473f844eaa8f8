/*
 * ML-KEM (FIPS 203, sections 6 and 7), whose scheme is an `ml_kem_scheme`. The hybrids rely on all
 * its sizes being multiples of 32. A public key or ciphertext that it writes is followed by up to
 * PACK_SLACK zeros, and any that it reads needs as many readable bytes after it.
 */
#ifndef LATTICE_ML_KEM_H
#define LATTICE_ML_KEM_H

#include "api/construction.h"
#include "k_pke.h"

extern const kem_construction ml_kem_construction;

#endif
