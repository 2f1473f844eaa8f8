/* Runs a group of jobs on any construction. */
#ifndef LATTICE_JOBS_H
#define LATTICE_JOBS_H

#include "construction.h"

/* As a `kem_group_kernel`, whether or not the construction has one, and for a single job too. */
size_t kem_run_jobs(const kem_construction *kem, const void *scheme, kem_job_kind kind,
                    kem_job *jobs, size_t count);

#endif
