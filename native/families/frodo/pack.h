/*
 * Entries as `width` bits each, 9 to 16, highest bit first within an entry and within a byte.
 * `count` is a multiple of 8. Neither function touches a byte outside its strings.
 */
#ifndef LATTICE_FRODO_PACK_H
#define LATTICE_FRODO_PACK_H

#include "common.h"

/* Ignores the bits of an entry above `width`. */
void frodo_pack(uint8_t *bytes, const uint16_t *entries, size_t count, size_t width);

/* Every entry comes out below 2^width. */
void frodo_unpack(uint16_t *entries, const uint8_t *bytes, size_t count, size_t width);

#endif
