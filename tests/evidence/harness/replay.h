/* A program that replays recorded calls through an observer, which each check links for itself. */
#ifndef LATTICE_EVIDENCE_REPLAY_H
#define LATTICE_EVIDENCE_REPLAY_H

#include "harness.h"

/* Stands for `kem_hash`. The length of the input picks the function. */
#define HASH_OPERATION KEM_OPERATIONS

const kem_layout *layout_of(const kem_context *context, kem_operation operation);

kem_status run_operation(const kem_context *context, uint8_t *io, const kem_call *call);

/* Makes the call. It may report two figures, which are otherwise zero. */
kem_status observe(kem_context *context, const kem_call *call, uint32_t figures[2]);

/* Clears the I/O region and puts the inputs in their places, as the bindings' callers do. */
void write_inputs(uint8_t *io, const kem_layout *layout, const kem_call *call);

void read_outputs(const uint8_t *io, const kem_layout *layout, const kem_call *call);

#endif
