/* Entry-by-entry operations on polynomials, in any order. */
#ifndef LATTICE_POLY_H
#define LATTICE_POLY_H

#include "ring.h"

/* sum += addend, without reduction. The caller keeps the result within 16 bits. */
void poly_add(const ring *r, int16_t *sum, const int16_t *addend);

/* Any input; 0 <= out < q. `out` may be `in`. */
void poly_reduce(const ring *r, int16_t *out, const int16_t *in);

/* 0 <= out < q, for |a| <= q and any b. `out` may be either input. */
void poly_add_reduce(const ring *r, int16_t *out, const int16_t *a, const int16_t *b);

/* 0 <= out < q, for a and b within q in size. `out` may be either input. */
void poly_sub_reduce(const ring *r, int16_t *out, const int16_t *a, const int16_t *b);

/* All ones if any of `count` entries, none negative, is q or more. As secret as they are. */
uint32_t poly_unreduced(const ring *r, const int16_t *entries, size_t count);

/* x becomes floor((x * 2^bits + floor(q / 2)) / q) mod 2^bits. Any x; 2^bits < q. */
void poly_compress(const ring *r, int16_t *poly, int bits);

/* y < 2^bits becomes round(y * q / 2^bits), which is below q. */
void poly_decompress(const ring *r, int16_t *poly, int bits);

#endif
