/* The kernels of one backend, called so that AddressSanitizer sees the end of every argument. */
#ifndef LATTICE_EVIDENCE_GUARDED_H
#define LATTICE_EVIDENCE_GUARDED_H

#include "harness.h"

/*
 * Aborts if the call changes an input or a table that it should only read, or writes anything but
 * zeros past an output.
 */
kem_status run_guarded(kem_instance kem, const kem_call *call);

#endif
