/* Wipes the stack that a call into the kernels has used. */
#ifndef LATTICE_STACK_H
#define LATTICE_STACK_H

#include "common.h"

/*
 * Compilers pad and align what `alloca` returns, so the top of `wipe_stack`'s frame stays unwiped.
 * A function that starts with this keeps its callees' frames below that part.
 */
#define UNWIPED_BYTES 64
#define SKIP_UNWIPED_STACK()                                                                       \
  uint8_t skipped[UNWIPED_BYTES];                                                                  \
  __asm__ volatile("" : : "r"(skipped) : "memory")

/* Its frame covers the frames of the call that its caller made just before. */
void wipe_stack(size_t length);

#endif
