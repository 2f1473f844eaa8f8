/* Constant-time inversion modulo p = 2^255 - 19. */
#ifndef LATTICE_X25519_INVERSE_H
#define LATTICE_X25519_INVERSE_H

#include "common.h"

/* Replaces a little-endian number below p by an inverse below 2^255. Zero gives 0 or p. */
void invert_modulo_p(uint8_t bytes[32]);

#endif
