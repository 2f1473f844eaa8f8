/* What all harnesses share. */
#ifndef LATTICE_EVIDENCE_HARNESS_H
#define LATTICE_EVIDENCE_HARNESS_H

#include "api/kem.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* More than the arguments of any one call take together, its table aside. */
#define MAX_ARGUMENT_BYTES (1 << 18)

/* Stands for `kem_hash`, which works in place. Its output is as long as the greater length. */
#define HASH_OPERATION KEM_OPERATIONS

/* From `encodeRow` in ../support/subjects.ts. */
typedef struct {
  uint16_t parameters[KEM_PARAMETER_WORDS];
  uint32_t construction;
} scheme_row;

/* A scheme that is set up, and room for one table. */
typedef struct {
  kem_context *context;
  uint8_t *table;
} kem_instance;

/* The arguments of `kem_hash` beside its input. */
typedef struct {
  uint32_t name, output_length;
} hash_request;

/* The inputs and outputs of one operation. An unused one has no bytes. */
typedef struct {
  kem_operation operation;
  hash_request hash;
  uint32_t batch; /* 0, or the size of a batch in which this call is the last job */
  uint32_t input_bytes[2], output_bytes[2];
  const uint8_t *input[2];
  uint8_t *output[2];
} kem_call;

INLINE void require(bool condition, const char *expectation) {
  if (!condition) {
    fprintf(stderr, "Expected %s.\n", expectation);
    abort();
  }
}

kem_instance new_instance(const scheme_row *row);
void free_instance(kem_instance kem);

/* Makes the call on arguments that are already in `io`. */
kem_status run_operation(kem_instance kem, uint8_t *io, const kem_call *call);

#endif
