/*
 * The table-driven interface that both bindings expose. The caller owns two regions of memory per
 * scheme, both 32-byte aligned: a context, set up once, and an I/O region for each call's
 * arguments.
 */
#ifndef LATTICE_KEM_H
#define LATTICE_KEM_H

#include "construction.h"
#include "hash.h"

#define KEM_PARAMETER_WORDS 32

/* This enum and the start of `kem_context` are mirrored in src/core/kernel.ts. */
typedef enum {
  KEM_GENERATE,             /* seed -> public key, prepared secret */
  KEM_PREPARE_PUBLIC,       /* public key -> prepared public */
  KEM_PREPARE_SECRET,       /* secret key -> prepared secret */
  KEM_EXPORT_SECRET,        /* prepared secret -> secret key */
  KEM_ENCAPSULATE,          /* public key, coins -> ciphertext, shared secret */
  KEM_ENCAPSULATE_PREPARED, /* prepared public, coins -> ciphertext, shared secret */
  KEM_DECAPSULATE,          /* ciphertext, prepared secret -> shared secret */
  KEM_EXPORT_PUBLIC,        /* prepared secret -> public key */
  KEM_PRECOMPUTE,           /* public key -> table */
  KEM_GENERATE_PRECOMPUTED, /* these three read a table beside their plain forms' inputs */
  KEM_ENCAPSULATE_PRECOMPUTED,
  KEM_DECAPSULATE_PRECOMPUTED,
  KEM_OPERATIONS
} kem_operation;

/*
 * Where one operation's arguments lie in the I/O region, which must have `end` bytes, and the size
 * of its table if it has one. All zero if the scheme lacks the operation.
 */
typedef struct {
  uint32_t input[2], output[2], output_bytes[2], end, table_bytes;
} kem_layout;

typedef struct {
  uint16_t parameters[KEM_PARAMETER_WORDS]; /* written by the caller before `kem_setup` */
  kem_layout layouts[KEM_OPERATIONS];
  kem_sizes sizes;
  uint32_t construction;
  uint8_t scheme[] ALIGNED;
} kem_context;

/* The size of a context, or 0 if this build lacks the construction. */
size_t kem_context_bytes(uint32_t construction);

/* Fills a context that is zeroed but for its parameters. */
void kem_setup(kem_context *context, uint32_t construction);

/*
 * Runs an operation and wipes the stack that it used. Wiping `io` is left to the caller. `table` is
 * 32-byte aligned, and is ignored by an operation that has none.
 */
kem_status kem_run(const kem_context *context, uint8_t *io, kem_operation operation, void *table);

/* Encapsulations and decapsulations, in any of their forms, can be the jobs of a batch. */
INLINE bool kem_has_jobs(uint32_t operation) {
  return (operation >= KEM_ENCAPSULATE && operation <= KEM_DECAPSULATE) ||
         operation == KEM_ENCAPSULATE_PRECOMPUTED || operation == KEM_DECAPSULATE_PRECOMPUTED;
}

INLINE kem_job_kind kem_kind_of(kem_operation operation) {
  if (operation == KEM_DECAPSULATE || operation == KEM_DECAPSULATE_PRECOMPUTED) {
    return JOB_DECAPSULATE;
  }
  return operation == KEM_ENCAPSULATE ? JOB_ENCAPSULATE : JOB_ENCAPSULATE_PREPARED;
}

/* The job of an operation whose two inputs and two outputs are these, in its layout's order. */
INLINE kem_job kem_job_of(kem_operation operation, uint8_t *const arguments[4], const void *table) {
  return kem_kind_of(operation) == JOB_DECAPSULATE
             ? (kem_job){arguments[1], arguments[1], table, arguments[0], arguments[2], KEM_OK}
             : (kem_job){arguments[0], arguments[1], table, arguments[2], arguments[3], KEM_OK};
}

/*
 * As `kem_run` for any number of jobs, which run in groups of KEM_GROUP. Several threads may run
 * batches on one context at once.
 */
void kem_run_batch(const kem_context *context, kem_operation operation, kem_job *jobs,
                   size_t count);

#endif
