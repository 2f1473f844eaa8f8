/*
 * Drives the provider through libssl, through EVP and directly. The arguments are a file with a
 * certificate and its key, and a fault to plant. It prints each group that has passed.
 */
#include "host.h"
#include <pthread.h>

#define THREADS 4
#define COUNT(list) (sizeof list / sizeof *list)

static const char *const PROVIDERS[] = {TLS_STANDARD_PROVIDER, TLS_RESEARCH_PROVIDER};
static SSL_CTX *tls;

static void expect_error(tls_reason reason, const char *expectation) {
  require(ERR_GET_REASON(ERR_peek_error()) == (int)reason, expectation);
  ERR_clear_error();
}

static bool all_zero(const uint8_t *bytes, size_t length) {
  return !bytes[0] && !memcmp(bytes, bytes + 1, length - 1);
}

/* The client's first share is X25519's if it must `retry`. */
static bool handshake(const tls_group *group, bool retry) {
  char offer[64];
  snprintf(offer, sizeof offer, "%s%s", retry ? "X25519:" : "", group->name);
  SSL *client = SSL_new(tls), *server = SSL_new(tls);
  BIO *ends[2];
  require(BIO_new_bio_pair(&ends[0], 1 << 16, &ends[1], 1 << 16) &&
              SSL_set1_groups_list(client, offer) && SSL_set1_groups_list(server, group->name),
          "libssl to know the group");
  SSL_set_bio(client, ends[0], ends[0]);
  SSL_set_bio(server, ends[1], ends[1]);
  bool done = false, failed = false;
  for (int flight = 0; flight < 4 && !done && !failed; flight++) {
    int connected = SSL_connect(client);
    failed = SSL_get_error(client, connected) == SSL_ERROR_SSL;
    int accepted = failed ? 0 : SSL_accept(server);
    failed = failed || SSL_get_error(server, accepted) == SSL_ERROR_SSL;
    done = connected == 1 && accepted == 1;
  }
  SSL_free(client);
  SSL_free(server);
  return done;
}

static void on_threads(void *(*task)(void *), const void *argument) {
  pthread_t threads[THREADS];
  for (size_t i = 0; i < THREADS; i++) {
    require(!pthread_create(&threads[i], NULL, task, (void *)argument), "a thread");
  }
  for (size_t i = 0; i < THREADS; i++) {
    pthread_join(threads[i], NULL);
  }
}

static void *shake_hands(void *group) {
  require(handshake(group, false), "a handshake");
  return NULL;
}

/* Denies each request of a handshake in turn, until one handshake makes too few to be denied. */
static void check_denied_handshakes(const tls_group *group) {
  for (unsigned request = 1;; request++) {
    denial_countdown = request;
    bool done = handshake(group, true), denied = !denial_countdown;
    require(done != denied, "a handshake to fail if and only if a request is denied");
    if (done) {
      denial_countdown = 0;
      return;
    }
    int reason = ERR_GET_REASON(ERR_peek_error());
    require(reason == TLS_OUT_OF_MEMORY || reason == TLS_NO_RANDOMNESS, "the cause as the error");
    ERR_clear_error();
  }
}

static void check_denied_loads(const char *name) {
  for (unsigned request = 1, loaded = false; !loaded; request++) {
    OSSL_LIB_CTX *library = OSSL_LIB_CTX_new();
    denial_countdown = request;
    OSSL_PROVIDER *provider = load_provider(library, name);
    loaded = provider != NULL;
    require(loaded == (denial_countdown > 0), "a load to fail if and only if a request is denied");
    denial_countdown = 0;
    if (loaded) {
      OSSL_PROVIDER_unload(provider);
    }
    OSSL_LIB_CTX_free(library);
    ERR_clear_error();
    require(!blocks_held, "a provider to give back all that it took");
  }
}

static EVP_PKEY *new_key(const char *algorithm, const tls_group *group, bool generate) {
  EVP_PKEY *key = NULL;
  EVP_PKEY_CTX *task = EVP_PKEY_CTX_new_from_name(NULL, algorithm, NULL);
  require((generate ? EVP_PKEY_keygen_init : EVP_PKEY_paramgen_init)(task) > 0 &&
              EVP_PKEY_CTX_set_group_name(task, group->name) > 0 &&
              EVP_PKEY_generate(task, &key) > 0,
          "a key");
  EVP_PKEY_CTX_free(task);
  return key;
}

/* Every buffer is as long as OpenSSL is told, so a copy of the expected length would be caught. */
static void check_lengths(const char *algorithm, const tls_group *group, int error) {
  const kem_sizes *sizes = &group->sizes;
  size_t share_bytes = sizes->public_key + error, ciphertext_bytes = sizes->ciphertext + error,
         secret_bytes = sizes->shared_secret;
  uint8_t *share = calloc(share_bytes, 1), *ciphertext = calloc(ciphertext_bytes, 1),
          *secret = malloc(secret_bytes), *real_share;
  EVP_PKEY *own = new_key(algorithm, group, true), *peer = new_key(algorithm, group, false);
  EVP_PKEY_CTX *opening = EVP_PKEY_CTX_new_from_pkey(NULL, own, NULL),
               *sealing = EVP_PKEY_CTX_new_from_pkey(NULL, peer, NULL);
  require(EVP_PKEY_decapsulate_init(opening, NULL) > 0, "a decapsulation to start");

  require(EVP_PKEY_set1_encoded_public_key(peer, share, share_bytes) <= 0, "a refused share");
  expect_error(TLS_WRONG_SHARE_LENGTH, "a share of the wrong length");
  require(EVP_PKEY_decapsulate(opening, secret, &secret_bytes, ciphertext, ciphertext_bytes) <= 0,
          "a refused ciphertext");
  expect_error(TLS_WRONG_SHARE_LENGTH, "a ciphertext of the wrong length");
  require(all_zero(secret, secret_bytes), "no secret after a failure");

  if (error < 0) {
    size_t length = EVP_PKEY_get1_encoded_public_key(own, &real_share);
    require(EVP_PKEY_set1_encoded_public_key(peer, real_share, length) > 0 &&
                EVP_PKEY_encapsulate_init(sealing, NULL) > 0 &&
                EVP_PKEY_encapsulate(sealing, ciphertext, &ciphertext_bytes, secret,
                                     &secret_bytes) <= 0,
            "no encapsulation into a short buffer");
    expect_error(TLS_BUFFER_TOO_SMALL, "too little room for the ciphertext");
    require(!EVP_PKEY_get_octet_string_param(own, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY, share,
                                             share_bytes, &length),
            "no share in a short buffer");
    expect_error(TLS_BUFFER_TOO_SMALL, "too little room for the share");
    OPENSSL_free(real_share);
  }
  EVP_PKEY_CTX_free(opening);
  EVP_PKEY_CTX_free(sealing);
  EVP_PKEY_free(own);
  EVP_PKEY_free(peer);
  free(share);
  free(ciphertext);
  free(secret);
}

typedef struct {
  tls_key *own, *peer;
  uint8_t *ciphertext, secret[128];
  _Atomic int decapsulations;
} exchange;

static void *try_to_decapsulate(void *argument) {
  exchange *shared = argument;
  const kem_sizes *sizes = &shared->own->group->sizes;
  uint8_t secret[sizeof shared->secret];
  if (tls_key_decapsulate(shared->own, secret, shared->ciphertext, sizes->ciphertext)) {
    require(!memcmp(secret, shared->secret, sizes->shared_secret), "the same secret");
    shared->decapsulations++;
  } else {
    expect_error(TLS_WRONG_KEY, "a spent key");
  }
  return NULL;
}

static void *set_share(void *argument) {
  exchange *shared = argument;
  tls_key_set_share(shared->peer, shared->own->share, shared->own->group->sizes.public_key);
  return NULL;
}

static void check_single_use(const tls_group *group, const char *fault) {
  exchange shared = {.own = tls_key_new(group, true),
                     .peer = tls_key_new(group, false),
                     .ciphertext = malloc(group->sizes.ciphertext)};
  if (!strcmp(fault, "race")) {
    on_threads(set_share, &shared);
  } else {
    set_share(&shared);
  }
  require(tls_key_encapsulate(shared.peer, shared.ciphertext, shared.secret), "an encapsulation");
  on_threads(try_to_decapsulate, &shared);
  require(shared.decapsulations == 1, "one decapsulation among all the threads");
  require(all_zero(shared.own->prepared, group->sizes.prepared_secret), "a wiped secret key");
  tls_key_free(shared.own);
  tls_key_free(strcmp(fault, "leak") ? shared.peer : NULL);
  free(shared.ciphertext);
}

int main(int count, char **arguments) {
  require(count == 3, "a certificate and a fault");
  const char *certificate = arguments[1], *fault = arguments[2];
  blocks_are_short = !strcmp(fault, "short block");
  check_denied_loads(TLS_RESEARCH_PROVIDER);

  OSSL_PROVIDER *providers[] = {load_provider(NULL, PROVIDERS[0]),
                                load_provider(NULL, PROVIDERS[1])};
  tls = SSL_CTX_new(TLS_method());
  require(SSL_CTX_use_certificate_chain_file(tls, certificate) &&
              SSL_CTX_use_PrivateKey_file(tls, certificate, SSL_FILETYPE_PEM),
          "a certificate");
  const long at_rest = blocks_held;
  for (size_t i = 0; i < COUNT(providers); i++) {
    const tls_provider *provider = OSSL_PROVIDER_get0_provider_ctx(providers[i]);
    for (size_t index = 0; index < provider->groups->count; index++) {
      const tls_group *group = &provider->groups->list[index];
      on_threads(shake_hands, group);
      check_denied_handshakes(group);
      check_lengths(PROVIDERS[i], group, -1);
      check_lengths(PROVIDERS[i], group, 1);
      check_single_use(group, fault);
      require(blocks_held == at_rest, "every key to be freed");
      puts(group->name);
    }
  }
  SSL_CTX_free(tls);
  for (size_t i = 0; i < COUNT(providers); i++) {
    OSSL_PROVIDER_unload(providers[i]);
  }
  return 0;
}
