/* Byte strings that may be secret. Only lengths and addresses affect the time taken. */
#ifndef LATTICE_BYTES_H
#define LATTICE_BYTES_H

#include "common.h"

/* The two strings must not overlap. */
void copy_bytes(void *out, const void *in, size_t length);

/* Zeroes memory, even if the compiler can see that it is never read again. */
void wipe_bytes(void *bytes, size_t length);

/* All ones if the strings differ anywhere, else zero. The result is as secret as they are. */
uint32_t bytes_differ(const uint8_t *a, const uint8_t *b, size_t length);

/* Copies `in` over `out` if the mask is all ones, and leaves `out` alone if it is zero. */
void copy_bytes_if(uint32_t mask, uint8_t *out, const uint8_t *in, size_t length);

/* All ones if the value is not zero, else zero. */
INLINE uint32_t nonzero_mask(uint32_t value) {
  return opaque((uint32_t)((int32_t)(value | opaque(0 - value)) >> 31));
}

/*
 * Marks bytes that derive from a secret as public from here on. Each call gives its reason. It does
 * nothing, but it is a real call in the shipped code, where the constant-time checks intercept it.
 */
void declassify(void *bytes, size_t length);

/* Declassifies a mask, and says whether it is set. */
INLINE bool reveal(uint32_t mask) {
  declassify(&mask, sizeof mask);
  return mask != 0;
}

#endif
