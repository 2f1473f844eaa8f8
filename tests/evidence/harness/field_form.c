/* Preprocessed with a build's flags, this says which form of the field that build has. */
#include "simd/lanes64.h"

#ifndef SIGNED_OPERANDS
#define SIGNED_OPERANDS 0
#endif

const int form[] = {LANES64, MULTIPLIER_BITS, SIGNED_OPERANDS};
