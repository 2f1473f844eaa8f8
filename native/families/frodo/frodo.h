/*
 * The key exchange of Bos and others (CCS 2016), as a KEM. docs/reference/formats.md defines its
 * formats.
 */
#ifndef LATTICE_FRODO_H
#define LATTICE_FRODO_H

#include "api/construction.h"

extern const kem_construction frodo_construction;

#endif
