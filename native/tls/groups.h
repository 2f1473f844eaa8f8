/* The groups that one loaded provider offers, and the running of the kernels for them. */
#ifndef LATTICE_TLS_GROUPS_H
#define LATTICE_TLS_GROUPS_H

#include "api/kem.h"
#include "core.h"

/* Mirrored in src/tls/groups.ts. */
typedef enum {
  TLS_ML_KEM, /* left to OpenSSL from 3.5, which has these groups itself */
  TLS_FRODO_KEM,
  TLS_RESEARCH,
} tls_group_kind;

/* The functions of one build of the kernels. */
typedef struct {
  __typeof__(kem_context_bytes) *context_bytes;
  __typeof__(kem_setup) *setup;
  __typeof__(kem_run) *run;
  void (*copy)(void *out, const void *in, size_t length);
  void (*wipe)(void *bytes, size_t length);
} tls_kernels;

/* One scheme, or X25519 followed by one. Each key, share and secret joins those of the parts. */
typedef struct {
  const char *name;
  int id, security_bits;
  const tls_core *core;
  const tls_kernels *kernels;
  kem_context *x25519; /* shared by all the groups that have it, and otherwise null */
  kem_context *lattice;
  kem_sizes sizes; /* the sums over both parts */
} tls_group;

/* Nothing here changes once it is set up, so any number of threads may use it without a lock. */
typedef struct {
  kem_context *x25519;
  size_t count;
  tls_group list[];
} tls_groups;

/* Sets up the groups whose kinds are bits of `kinds`. Null, with an error queued, on failure. */
tls_groups *tls_groups_new(const tls_core *core, unsigned kinds);
void tls_groups_free(const tls_core *core, tls_groups *groups);

/*
 * Runs KEM_GENERATE, KEM_PREPARE_PUBLIC, KEM_ENCAPSULATE_PREPARED or KEM_DECAPSULATE on each part
 * of a group. The arguments are those that api/kem.h lists, of the group's sizes and with any
 * alignment. After a failure an error is queued, and the outputs may hold the first part's.
 */
bool tls_group_run(const tls_group *group, kem_operation operation, const uint8_t *first_input,
                   const uint8_t *second_input, uint8_t *first_output, uint8_t *second_output);

#endif
