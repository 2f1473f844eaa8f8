/* Several calls of bare_x25519.h at once: their ladders run side by side, and share an inversion. */
#ifndef LATTICE_X25519_GROUP_H
#define LATTICE_X25519_GROUP_H

#include "api/construction.h"

kem_group_kernel bare_x25519_run_group;

#endif
