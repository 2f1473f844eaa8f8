/*
 * The repetition code of NewHope ("Tight bound on NewHope failure probability", section III-A): bit
 * i of 256 is in each coefficient i + 256j.
 */
#ifndef LATTICE_REPETITION_H
#define LATTICE_REPETITION_H

#include "ring/ring.h"

/* NHSEncode: adds floor(q / 2) to the coefficients of each set bit, without reduction. */
void repetition_add(const ring *r, int16_t *poly, const uint8_t *message);

/*
 * NHSDecode: a bit is set if its coefficients are, on average, within q / 4 of floor(q / 2).
 * 0 <= poly < q.
 */
void repetition_decode(const ring *r, uint8_t *message, const int16_t *poly);

#endif
