/* AVX-512 IFMA on four lanes. Each function multiplies the low 52 bits of a's and b's lanes. */
#ifndef LATTICE_SIMD_IFMA_H
#define LATTICE_SIMD_IFMA_H

#include "limbs.h"

/* sum + the product's low 52 bits */
INLINE limbs limbs_add_low52(limbs sum, limbs a, limbs b) {
  return (limbs)_mm256_madd52lo_epu64((vec)sum, (vec)a, (vec)b);
}

/* sum + the product's high 52 bits */
INLINE limbs limbs_add_high52(limbs sum, limbs a, limbs b) {
  return (limbs)_mm256_madd52hi_epu64((vec)sum, (vec)a, (vec)b);
}

#endif
