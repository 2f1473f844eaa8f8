/* The calling convention of `callWithWords` in support.ts. */
#ifndef LATTICE_TEST_WORDS_H
#define LATTICE_TEST_WORDS_H

#include "bytes.h"
#include "probe/probe.h"
#include "ring/ring.h"

#define PARAMETER(index) (((const uint16_t *)buffer)[index])
#define DATA_BYTES (buffer + 32)
#define DATA ((int16_t *)DATA_BYTES)

/* The first three parameters are n, q and, for natural order, the root. */
INLINE const ring *ring_from_parameters(const uint8_t *buffer) {
  static ring r;
  wipe_bytes(&r, sizeof r);
  if (PARAMETER(2)) {
    ring_setup_natural(&r, PARAMETER(0), PARAMETER(1), PARAMETER(2));
  } else {
    ring_setup_cyclotomic(&r, PARAMETER(0), PARAMETER(1));
  }
  return &r;
}

#endif
