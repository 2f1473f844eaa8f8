/* ML-KEM as a whole, for the hybrids that have it as a half. Its scheme is an `ml_kem_scheme`. */
#ifndef LATTICE_ML_KEM_CONSTRUCTION_H
#define LATTICE_ML_KEM_CONSTRUCTION_H

#include "ml_kem.h"

extern const kem_construction ml_kem_construction;

#endif
