/* A program that replays recorded calls through an observer, which each check links for itself. */
#ifndef LATTICE_EVIDENCE_REPLAY_H
#define LATTICE_EVIDENCE_REPLAY_H

#include "harness.h"

/* Makes the call, and reports what it saw. `is_first` marks the start of an experiment. */
kem_status observe(kem_instance kem, const kem_call *call, bool is_first);

/* Adds a member to the JSON object that is printed for the current call. */
void report(const char *name, uint32_t value);

/* The I/O region. */
extern uint8_t io[MAX_ARGUMENT_BYTES];

kem_layout layout_of(kem_instance kem, const kem_call *call);

/* Clears the I/O region and puts the inputs in their places, as the bindings' callers do. */
void write_inputs(kem_instance kem, const kem_call *call);

void read_outputs(kem_instance kem, const kem_call *call);

#endif
