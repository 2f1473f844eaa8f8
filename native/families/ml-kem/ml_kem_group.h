/*
 * Algorithms 17 and 18 of FIPS 203 for several calls at once. One call leaves lanes idle while it
 * waits for its long hashes, so here each kind of hash is made for all the calls together. The
 * arithmetic fills the lanes by itself, and runs one call at a time.
 */
#ifndef LATTICE_ML_KEM_GROUP_H
#define LATTICE_ML_KEM_GROUP_H

#include "api/construction.h"

kem_group_kernel ml_kem_run_group;

#endif
