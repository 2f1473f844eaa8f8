/* What Frodo and FrodoKEM share: a parameter set, and the shape of their matrices. */
#ifndef LATTICE_FRODO_SCHEME_H
#define LATTICE_FRODO_SCHEME_H

#include "aes/grid.h"
#include "hash/keccak_series.h"

/*
 * Every matrix but A is 8 x n, n x 8 or 8 x 8, and is stored row by row. Entries are 16-bit words
 * that wrap; q divides 2^16, so only packing has to reduce them.
 */
#define NBAR 8
#define SQUARE_ENTRIES (NBAR * NBAR)
#define SEED_A_BYTES 16
#define MAX_THRESHOLDS 12

/* A row of src/families/frodo.ts. */
typedef struct {
  uint16_t n;     /* a multiple of 16, at most AES_GRID_MAX_WIDTH */
  uint16_t log_q; /* 9 to 16 */
  uint16_t bits;  /* of the key or message in each entry, at most 4 */
  uint16_t a_from_shake, salted;
  uint16_t threshold_count, thresholds[MAX_THRESHOLDS];
} frodo_parameters;

typedef struct {
  frodo_parameters set;
  aes_engine aes;
} frodo_scheme;

/* A bound on the stack that an operation needs besides its matrices and one strip of A. */
#define FRODO_FRAME_BYTES (sizeof(aes_grid) + 7168)

/* Aligned stack memory that lasts until the calling function returns. It makes use scale with n. */
#define STACK_ENTRIES(count) ((uint16_t *)__builtin_alloca_with_align(2 * (count), 256))

INLINE void frodo_scheme_setup(frodo_scheme *scheme, const uint16_t *parameters) {
  __builtin_memcpy(&scheme->set, parameters, sizeof scheme->set);
  if (!scheme->set.a_from_shake) {
    aes_engine_setup(&scheme->aes);
  }
}

/* The entries of an 8 x n matrix. */
INLINE size_t matrix_entries(const frodo_parameters *set) {
  return NBAR * (size_t)set->n;
}

/* The bytes of a packed 8 x n matrix. */
INLINE size_t packed_bytes(const frodo_parameters *set) {
  return (size_t)set->n * set->log_q;
}

INLINE size_t public_key_bytes(const frodo_parameters *set) {
  return SEED_A_BYTES + packed_bytes(set);
}

/* The bytes that an 8 x 8 matrix carries, which is also the length of the shared secret. */
INLINE size_t secret_bytes(const frodo_parameters *set) {
  return SQUARE_ENTRIES / 8 * (size_t)set->bits;
}

#endif
