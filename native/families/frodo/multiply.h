/*
 * Matrix products modulo 2^16, for any entries. One factor is always a strip: 8 rows of n
 * entries, `stride` apart. n is a multiple of 16.
 */
#ifndef LATTICE_FRODO_MULTIPLY_H
#define LATTICE_FRODO_MULTIPLY_H

#include "scheme.h"

/* square[i][k] += row i of the strip . row k of `other`, which is 8 x n. */
void frodo_add_dot_products(uint16_t square[SQUARE_ENTRIES], const uint16_t *strip, size_t stride,
                            const uint16_t *other, size_t n);

/* sums += weights * strip. `sums` is 8 x n; `weights` is 8 x 8, and its rows are n apart. */
void frodo_add_combinations(uint16_t *sums, const uint16_t *weights, const uint16_t *strip,
                            size_t stride, size_t n);

#define TRANSPOSED_ROWS 16

/* Transposes TRANSPOSED_ROWS rows of 8 entries into as many columns of an 8 x n matrix. */
void frodo_rows_to_columns(uint16_t *columns, size_t n, const uint16_t *rows);

/* Transposes a whole 8 x n matrix into an n x 8 one. */
void frodo_transpose(uint16_t *tall, const uint16_t *wide, size_t n);

#endif
