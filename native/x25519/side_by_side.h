/* Ladders that have a lane each. No lane is ever idle, so they do the least work for each point. */
#ifndef LATTICE_X25519_SIDE_BY_SIDE_H
#define LATTICE_X25519_SIDE_BY_SIDE_H

#include "element.h"

/* Two lanes would gain a tenth at most over a lone ladder, which is not worth the download. */
#if LANES64 != 2
#define SIDE_BY_SIDE

/*
 * As `ladder_multiply`, for as many of the first points as it is faster for. Returns their number,
 * which with one lane is all of them.
 */
size_t multiply_side_by_side(fraction *points, const number *scalars, size_t count,
                             int scalar_bits);
#endif

#endif
