/* The constant-time expansion of the public polynomial that the NewHope paper proposes for Tor. */
#ifndef LATTICE_PARSE_TOR_H
#define LATTICE_PARSE_TOR_H

#include "sample/uniform.h"

/*
 * Writes 1024 values, |a_hat| < q. Only a retry, for about one seed in 2^21, shows in the timing.
 */
void parse_tor(const uniform *u, int16_t *a_hat, const uint8_t seed[32]);

#endif
