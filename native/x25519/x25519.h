/* X25519 (RFC 7748). Scalars are clamped here, and the top bit of a point is ignored. */
#ifndef LATTICE_X25519_H
#define LATTICE_X25519_H

#include "fixed_base.h"

#define X25519_BYTES 32

/* At least the stack that any function below uses on any target. Filling a table takes most. */
#define X25519_STACK_BYTES 16384

/* Tabulates the base point. */
void base_table_fill(base_table *table);

/* Tabulates a peer's public key. */
void x25519_precompute(base_table *peer_table, const uint8_t *peer);

/* False exactly for the points whose every product is zero. */
bool x25519_has_large_order(const uint8_t *point);

/* So many ladders fill every lane of every build, and share the cost of an inversion well. */
#define X25519_GROUP 8

/* Each encapsulation of a group needs two products: one of the base point and one of the peer's. */
#define X25519_MAX_JOBS (2 * X25519_GROUP)

/* The stack that `x25519_run` may use when it is given more than two jobs. */
#define X25519_GROUP_STACK_BYTES 24576

typedef struct {
  const uint8_t *scalar;
  const uint8_t *point;    /* may be null if the table is the base point's */
  const base_table *table; /* the point's table, or null if it has none */
  uint8_t *result;         /* overlaps no job's scalar or point */
  bool is_zero;            /* set by the call, and public: the point has small order */
} x25519_job;

/*
 * Sets each job's result to X25519(scalar, point), for 1 to X25519_MAX_JOBS jobs. Ladders run side
 * by side, and all jobs share one inversion. A result of zero affects no other job.
 */
void x25519_run(x25519_job *jobs, size_t count);

#endif
