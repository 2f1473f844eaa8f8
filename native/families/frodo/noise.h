/* The noise sampler of Frodo and FrodoKEM. */
#ifndef LATTICE_FRODO_NOISE_H
#define LATTICE_FRODO_NOISE_H

#include "scheme.h"

/*
 * Turns uniform words into samples, in place or not. The magnitude is the number of thresholds
 * below a word's upper 15 bits, and its lowest bit is the sign. `count` is a multiple of 16.
 */
void frodo_sample(const frodo_parameters *set, uint16_t *samples, const uint16_t *uniform,
                  size_t count);

#endif
