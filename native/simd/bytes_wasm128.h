/* Operations on 8-bit lanes, which only kernels for WebAssembly's SIMD need. */
#ifndef LATTICE_SIMD_BYTES_WASM128_H
#define LATTICE_SIMD_BYTES_WASM128_H

#include "simd.h"

/* All ones in each byte whose top bit is set. */
INLINE vec vec_sign8(vec v) {
  return wasm_i8x16_lt(v, vec_zero());
}

#endif
