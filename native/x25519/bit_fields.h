/* Moves between limbs and 32-byte little-endian numbers. Positions and widths are public. */
#ifndef LATTICE_X25519_BIT_FIELDS_H
#define LATTICE_X25519_BIT_FIELDS_H

#include "common.h"

/* Up to 32 bits, from an offset below 256. Bits past the end are zero. */
INLINE uint32_t read_bits(const uint8_t bytes[32], size_t offset, int count) {
  size_t start = smaller(offset / 8, 24);
  return (uint32_t)(load64(bytes + start) >> (offset - 8 * start) & (((uint64_t)1 << count) - 1));
}

/*
 * Joins `count` limbs that cover the first 255 bits or more, with no bit set above those. Any two
 * neighbours have `pair_bits` bits between them, and an even limb takes the larger share.
 */
INLINE void write_bits(uint8_t bytes[32], const uint32_t *limb, int count, int pair_bits) {
  uint64_t pending = 0;
  int held = 0;
  for (int i = 0; i < count; i++) {
    int width = (pair_bits + 1 - (i & 1)) / 2;
    pending |= (uint64_t)limb[i] << held;
    held += width;
    if (held >= 64 || i == count - 1) {
      store64(bytes, pending);
      bytes += 8;
      held = (held - 64) & 63;
      pending = (uint64_t)limb[i] >> ((width - held) & 63);
    }
  }
}

#endif
