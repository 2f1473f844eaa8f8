/* Control over what the compiler keeps in vector registers. */
#ifndef LATTICE_SIMD_REGISTERS_H
#define LATTICE_SIMD_REGISTERS_H

#include "simd.h"

/* Loads a vector that has several uses. gcc would otherwise read it from memory for each. */
INLINE vec vec_load_once(const void *p) {
  vec v = vec_load(p);
#ifdef __AVX2__
  __asm__("" : "+x"(v));
#endif
  return v;
}

#endif
