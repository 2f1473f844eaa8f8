/* FrodoKEM and eFrodoKEM (draft-longa-cfrg-frodokem). */
#ifndef LATTICE_FRODO_KEM_H
#define LATTICE_FRODO_KEM_H

#include "api/construction.h"

extern const kem_construction frodo_kem_construction;

#endif
