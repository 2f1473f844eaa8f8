/*
 * The E8 lattice code: each block of eight coefficients carries four bits as a word of the extended
 * Hamming code, scaled by floor(q / 2). A message has n / 2 bits. docs/reference/formats.md defines
 * the blocks.
 */
#ifndef LATTICE_E8_H
#define LATTICE_E8_H

#include "ring/ring.h"

/* The sum in Con (the paper's Algorithm 1), without reduction: adds (q - 1) / 2 * (k H mod 2). */
void e8_add(const ring *r, int16_t *poly, const uint8_t *message);

/*
 * Decode_E8 in Rec (Algorithm 2): takes each block to its nearest codeword, the lowest-numbered
 * among equals. 0 <= poly < q.
 */
void e8_decode(const ring *r, uint8_t *message, const int16_t *poly);

#endif
