/* The number-theoretic transform, and the moves between the orders that ring.h describes. */
#ifndef LATTICE_NTT_H
#define LATTICE_NTT_H

#include "ring.h"

/* Coefficients within q in size, to column order. Entries may then be any 16-bit value. */
void ntt_forward(const ring *r, int16_t *poly);

/*
 * As `ntt_forward`, for freshly drawn noise. Rings in natural order take sample i as the
 * coefficient whose index is i with its bits reversed, as NewHope does.
 */
void ntt_forward_noise(const ring *r, int16_t *poly);

/* Column order to coefficients. Both are within q in size. */
void ntt_inverse(const ring *r, int16_t *poly);

/* FIPS 203's algorithms 9 and 10, in the standard's own order. The ranges are as above. */
#define FIPS_N 256
void ntt_forward_fips(const ring *r, int16_t poly[FIPS_N]);
void ntt_inverse_fips(const ring *r, int16_t poly[FIPS_N]);

/* Between FIPS 203's order and column order. `out` and `in` must differ. */
void blocks_to_columns(const ring *r, int16_t *out, const int16_t *in);
void columns_to_blocks(const ring *r, int16_t *out, const int16_t *in);

#endif
