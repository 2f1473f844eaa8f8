/* Hashes whose inputs differ only in a number. They share one start, and can run in step. */
#ifndef LATTICE_KECCAK_SERIES_H
#define LATTICE_KECCAK_SERIES_H

#include "keccak_batch.h"

typedef struct {
  keccak_mode mode;
  const uint8_t *input; /* shorter than the rate, with 0 for the number */
  size_t input_length;
  size_t number_offset; /* of its one or two bytes, which must lie within one word */
  size_t output_length; /* a positive multiple of 8 */
  size_t stride;        /* from one output to the next */
} keccak_series;

/*
 * As `keccak_submit`, for one hash of each number. They end in order, and the last one's ticket is
 * returned.
 */
size_t keccak_submit_series(keccak_batch *batch, const keccak_series *series, uint8_t *output,
                            const uint16_t *numbers, size_t count);

/* The same in less code, for a series so short that two lanes gain nothing from running in step. */
size_t keccak_submit_few(keccak_batch *batch, const keccak_series *series, uint8_t *output,
                         const uint16_t *numbers, size_t count);

#endif
