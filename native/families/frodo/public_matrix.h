/*
 * Products with the public n x n matrix A. It is used one strip of 8 rows at a time, which comes
 * from the seed (the specification's Gen) or from a table.
 */
#ifndef LATTICE_FRODO_PUBLIC_MATRIX_H
#define LATTICE_FRODO_PUBLIC_MATRIX_H

#include "scheme.h"

/* The stack that any function here takes for its strip. */
INLINE size_t strip_bytes(const frodo_parameters *set) {
  return matrix_entries(set) * sizeof(uint16_t);
}

/* All of A, row by row, and the seed that it came from. */
typedef struct {
  uint8_t seed_a[SEED_A_BYTES];
  uint16_t entries[] ALIGNED;
} frodo_table;

INLINE size_t frodo_table_bytes(const frodo_parameters *set) {
  return sizeof(frodo_table) + (size_t)set->n * set->n * sizeof(uint16_t);
}

/* The `precompute` of a construction whose scheme starts with a `frodo_scheme`. */
void frodo_precompute(const void *scheme, void *table, const uint8_t *public_key);

/* b += A * S. `b` is n x 8, and S comes transposed, as 8 x n. */
void frodo_add_a_times_s(const frodo_scheme *scheme, uint16_t *b,
                         const uint8_t seed_a[SEED_A_BYTES], const uint16_t *s_transposed);
void frodo_add_table_times_s(const frodo_scheme *scheme, uint16_t *b, const frodo_table *a,
                             const uint16_t *s_transposed);

/* b += S * A. Both `b` and `s` are 8 x n. */
void frodo_add_s_times_a(const frodo_scheme *scheme, uint16_t *b, const uint16_t *s,
                         const uint8_t seed_a[SEED_A_BYTES]);
void frodo_add_s_times_table(const frodo_scheme *scheme, uint16_t *b, const uint16_t *s,
                             const frodo_table *a);

/* square += S * B, for the n x 8 matrix B that is packed in a public key. */
void frodo_add_s_times_b(const frodo_parameters *set, uint16_t square[SQUARE_ENTRIES],
                         const uint16_t *s, const uint8_t *packed_b);

#endif
