/* Poly1305, on data that is padded with zeros to 16-byte blocks as in RFC 8439's AEAD. */
#ifndef LATTICE_POLY1305_H
#define LATTICE_POLY1305_H

#include "common.h"

#define POLY1305_SUM_BYTES 20

/* Adds data to a running sum, which starts as zeros, and writes the tag of all the data so far. */
void poly1305_absorb(uint8_t sum[POLY1305_SUM_BYTES], uint8_t tag[16], const uint8_t key[32],
                     const uint8_t *data, size_t length);

#endif
