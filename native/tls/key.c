#include "key.h"

static bool generate_pair(tls_key *key) {
  const tls_group *group = key->group;
  uint8_t *seed = tls_random(group->core, group->sizes.seed);
  bool made = seed && tls_group_run(group, KEM_GENERATE, seed, NULL, key->share, key->prepared);
  tls_free_random(group->core, seed, group->sizes.seed);
  key->role = TLS_KEY_OWN;
  return made;
}

tls_key *tls_key_new(const tls_group *group, bool generate) {
  const kem_sizes *sizes = &group->sizes;
  size_t prepared_bytes = generate ? sizes->prepared_secret : sizes->prepared_public;
  tls_key *key = tls_allocate(group->core, sizeof *key + sizes->public_key + prepared_bytes);
  if (!key) {
    return NULL;
  }
  key->group = group;
  key->prepared = key->share + sizes->public_key;
  if (generate && !generate_pair(key)) {
    tls_key_free(key);
    return NULL;
  }
  return key;
}

void tls_key_free(tls_key *key) {
  if (key) {
    tls_free(key->group->core, key);
  }
}

static bool check_length(const tls_group *group, size_t expected, size_t length) {
  return length == expected ||
         tls_fail(group->core, TLS_WRONG_SHARE_LENGTH, "%s: expected %zu bytes, got %zu",
                  group->name, expected, length);
}

/*
 * Checking the share here, and not as part of the encapsulation, makes OpenSSL answer a bad one
 * with illegal_parameter, as RFC 10024 asks, where it would otherwise send internal_error.
 */
bool tls_key_set_share(tls_key *key, const uint8_t *share, size_t length) {
  const tls_group *group = key->group;
  if (key->role != TLS_KEY_EMPTY) {
    return tls_fail(group->core, TLS_WRONG_KEY, "it has a share already");
  }
  if (!check_length(group, group->sizes.public_key, length) ||
      !tls_group_run(group, KEM_PREPARE_PUBLIC, share, NULL, key->prepared, NULL)) {
    return false;
  }
  group->kernels->copy(key->share, share, length);
  key->role = TLS_KEY_PEER;
  return true;
}

bool tls_key_encapsulate(const tls_key *key, uint8_t *ciphertext, uint8_t *secret) {
  const tls_group *group = key->group;
  if (key->role != TLS_KEY_PEER) {
    return tls_fail(group->core, TLS_WRONG_KEY, "encapsulation needs a peer's share");
  }
  uint8_t *coins = tls_random(group->core, group->sizes.coins);
  bool done = coins && tls_group_run(group, KEM_ENCAPSULATE_PREPARED, key->prepared, coins,
                                     ciphertext, secret);
  tls_free_random(group->core, coins, group->sizes.coins);
  if (!done) {
    group->kernels->wipe(secret, group->sizes.shared_secret);
  }
  return done;
}

/* On arm64, clang would otherwise call a helper in libgcc wherever it finds that installed. */
#ifdef __aarch64__
__attribute__((target("no-outline-atomics")))
#endif
static NOINLINE bool take_only_use(tls_key *key) {
  return !__atomic_exchange_n(&key->spent, true, __ATOMIC_ACQ_REL);
}

/* A second decapsulation would break the research schemes, and TLS needs none with any scheme. */
bool tls_key_decapsulate(tls_key *key, uint8_t *secret, const uint8_t *ciphertext, size_t length) {
  const tls_group *group = key->group;
  if (key->role != TLS_KEY_OWN || !take_only_use(key)) {
    return tls_fail(group->core, TLS_WRONG_KEY, "decapsulation needs an unused secret key");
  }
  bool done = check_length(group, group->sizes.ciphertext, length) &&
              tls_group_run(group, KEM_DECAPSULATE, ciphertext, key->prepared, secret, NULL);
  group->kernels->wipe(key->prepared, group->sizes.prepared_secret);
  if (!done) {
    group->kernels->wipe(secret, group->sizes.shared_secret);
  }
  return done;
}
