#include "x25519_group.h"
#include "x25519/x25519.h"

_Static_assert(2 * KEM_GROUP <= X25519_MAX_JOBS, "An encapsulation takes two products.");

size_t bare_x25519_run_group(const void *table, kem_job_kind kind, kem_job *jobs, size_t count) {
  const bool decapsulates = kind == JOB_DECAPSULATE;
  /* The shared secrets come first, and then the ephemeral public keys. */
  x25519_job products[2 * KEM_GROUP];
  for (size_t i = 0; i < count; i++) {
    const kem_job *job = &jobs[i];
    if (decapsulates) {
      products[i] = (x25519_job){job->key, job->ciphertext, NULL, job->shared_secret, false};
    } else {
      products[i] = (x25519_job){job->coins, job->key, job->table, job->shared_secret, false};
      products[count + i] = (x25519_job){job->coins, NULL, table, job->ciphertext, false};
    }
  }
  x25519_run(products, decapsulates ? count : 2 * count);
  /* A refusal is public, but without a branch it cannot show in the time that other jobs take. */
  const kem_status refusal = decapsulates ? KEM_CIPHERTEXT_SMALL_ORDER : KEM_PUBLIC_KEY_SMALL_ORDER;
  for (size_t i = 0; i < count; i++) {
    jobs[i].status = refusal & opaque(0u - products[i].is_zero); /* KEM_OK is 0 */
  }
  return X25519_GROUP_STACK_BYTES + sizeof products;
}
