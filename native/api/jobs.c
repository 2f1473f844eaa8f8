#include "jobs.h"

static kem_status run_alone(const kem_construction *kem, const void *scheme, kem_job_kind kind,
                            const kem_job *job) {
  uint8_t *ciphertext = job->ciphertext, *secret = job->shared_secret;
  if (kind == JOB_ENCAPSULATE) {
    return kem->encapsulate(scheme, ciphertext, secret, job->key, job->coins);
  }
  if (kind == JOB_ENCAPSULATE_PREPARED) {
    return job->table ? kem->encapsulate_precomputed(scheme, ciphertext, secret, job->key,
                                                     job->coins, job->table)
                      : kem->encapsulate_prepared(scheme, ciphertext, secret, job->key, job->coins);
  }
  return job->table ? kem->decapsulate_precomputed(scheme, secret, ciphertext, job->key, job->table)
                    : kem->decapsulate(scheme, secret, ciphertext, job->key);
}

NOINLINE size_t kem_run_jobs(const kem_construction *kem, const void *scheme, kem_job_kind kind,
                             kem_job *jobs, size_t count) {
  ASSERT(count <= KEM_GROUP);
  if (kem->run_group && count > 1) {
    return kem->run_group(scheme, kind, jobs, count);
  }
  for (kem_job *job = jobs; job < jobs + count; job++) {
    job->status = run_alone(kem, scheme, kind, job);
  }
  return 0;
}
