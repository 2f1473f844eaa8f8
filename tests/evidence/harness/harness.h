/* What all harnesses share. */
#ifndef LATTICE_EVIDENCE_HARNESS_H
#define LATTICE_EVIDENCE_HARNESS_H

#include "api/kem.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* More than the arguments of any one call take together. */
#define MAX_ARGUMENT_BYTES (1 << 17)

/* From `encodeRow` in ../support/subjects.ts. */
typedef struct {
  uint16_t parameters[KEM_PARAMETER_WORDS];
  uint32_t construction;
} scheme_row;

/* The inputs and outputs of one operation. An unused one has no bytes. */
typedef struct {
  kem_operation operation;
  const uint8_t *input[2];
  uint32_t input_bytes[2];
  uint8_t *output[2];
} kem_call;

INLINE void require(bool condition, const char *expectation) {
  if (!condition) {
    fprintf(stderr, "Expected %s.\n", expectation);
    abort();
  }
}

/* The caller frees it. */
kem_context *new_context(const scheme_row *row);

#endif
