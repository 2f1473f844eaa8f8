#include "operations.h"
#include "key.h"

static OSSL_FUNC_keymgmt_gen_init_fn start_generating;
static OSSL_FUNC_keymgmt_gen_set_params_fn choose_group;
static OSSL_FUNC_keymgmt_gen_settable_params_fn group_params;
static OSSL_FUNC_keymgmt_gen_fn generate;
static OSSL_FUNC_keymgmt_gen_cleanup_fn free_task;
static OSSL_FUNC_keymgmt_free_fn free_key;
static OSSL_FUNC_keymgmt_has_fn has;
static OSSL_FUNC_keymgmt_get_params_fn get_share;
static OSSL_FUNC_keymgmt_set_params_fn set_share;
static OSSL_FUNC_keymgmt_gettable_params_fn share_params;
static OSSL_FUNC_kem_newctx_fn new_task;
static OSSL_FUNC_kem_freectx_fn free_task;
static OSSL_FUNC_kem_encapsulate_init_fn use_key;
static OSSL_FUNC_kem_encapsulate_fn encapsulate;
static OSSL_FUNC_kem_decapsulate_fn decapsulate;

/* OpenSSL's context for one generation, encapsulation or decapsulation. */
typedef struct {
  const tls_provider *provider;
  const tls_group *group;
  bool wants_pair;
  tls_key *key; /* OpenSSL keeps it alive for as long as the task. */
} tls_task;

static void *new_task(void *context) {
  const tls_provider *provider = context;
  tls_task *task = tls_allocate(&provider->core, sizeof *task);
  if (task) {
    task->provider = provider;
  }
  return task;
}

static void free_task(void *context) {
  tls_task *task = context;
  if (task) {
    tls_free(&task->provider->core, task);
  }
}

/* A text parameter has a length, and need not end with a zero. */
static bool is_named(const tls_group *group, const OSSL_PARAM *name) {
  bool same = name->data && name->data_size == tls_text_length(group->name);
  for (size_t i = 0; same && i < name->data_size; i++) {
    same = group->name[i] == ((const char *)name->data)[i];
  }
  return same;
}

static int choose_group(void *context, const OSSL_PARAM params[]) {
  tls_task *task = context;
  const tls_groups *groups = task->provider->groups;
  OSSL_PARAM *name = tls_find_param(params, OSSL_PKEY_PARAM_GROUP_NAME, OSSL_PARAM_UTF8_STRING);
  if (!name) {
    return true;
  }
  for (size_t i = 0; i < groups->count; i++) {
    if (is_named(&groups->list[i], name)) {
      task->group = &groups->list[i];
      return true;
    }
  }
  return tls_fail(&task->provider->core, TLS_UNKNOWN_GROUP, NULL);
}

static void *start_generating(void *provider, int selection, const OSSL_PARAM params[]) {
  tls_task *task = new_task(provider);
  if (!task || !choose_group(task, params)) {
    free_task(task);
    return NULL;
  }
  task->wants_pair = selection & (OSSL_KEYMGMT_SELECT_PRIVATE_KEY | OSSL_KEYMGMT_SELECT_PUBLIC_KEY);
  return task;
}

static void *generate(void *context, OSSL_CALLBACK *progress, void *argument) {
  (void)progress;
  (void)argument;
  const tls_task *task = context;
  if (!task->group) {
    tls_fail(&task->provider->core, TLS_UNKNOWN_GROUP, "none was named");
    return NULL;
  }
  return tls_key_new(task->group, task->wants_pair);
}

static void free_key(void *key) {
  tls_key_free(key);
}

static int has(const void *object, int selection) {
  const tls_key *key = object;
  return key && (!(selection & OSSL_KEYMGMT_SELECT_PUBLIC_KEY) || key->role != TLS_KEY_EMPTY) &&
         (!(selection & OSSL_KEYMGMT_SELECT_PRIVATE_KEY) || key->role == TLS_KEY_OWN);
}

static OSSL_PARAM *find_share(const OSSL_PARAM params[]) {
  return tls_find_param(params, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY, OSSL_PARAM_OCTET_STRING);
}

static bool check_room(const tls_group *group, size_t needed, size_t room) {
  return room >= needed ||
         tls_fail(group->core, TLS_BUFFER_TOO_SMALL, "expected %zu bytes, got %zu", needed, room);
}

/* Here and below, OpenSSL first passes no buffer, to learn the length. */
static int get_share(void *object, OSSL_PARAM params[]) {
  const tls_key *key = object;
  OSSL_PARAM *share = find_share(params);
  if (!share || key->role == TLS_KEY_EMPTY) {
    return true;
  }
  share->return_size = key->group->sizes.public_key;
  if (!share->data) {
    return true;
  }
  if (!check_room(key->group, share->return_size, share->data_size)) {
    return false;
  }
  key->group->kernels->copy(share->data, key->share, share->return_size);
  return true;
}

static int set_share(void *key, const OSSL_PARAM params[]) {
  const OSSL_PARAM *share = find_share(params);
  return !share || tls_key_set_share(key, share->data, share->data ? share->data_size : 0);
}

static const OSSL_PARAM *group_params(void *task, void *provider) {
  (void)task;
  (void)provider;
  static const OSSL_PARAM list[2] = {
      {.key = OSSL_PKEY_PARAM_GROUP_NAME, .data_type = OSSL_PARAM_UTF8_STRING}};
  return list;
}

static const OSSL_PARAM *share_params(void *provider) {
  (void)provider;
  static const OSSL_PARAM list[2] = {
      {.key = OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY, .data_type = OSSL_PARAM_OCTET_STRING}};
  return list;
}

const OSSL_DISPATCH tls_key_manager[] = {
    TLS_FUNCTION(KEYMGMT_GEN_INIT, start_generating),
    TLS_FUNCTION(KEYMGMT_GEN_SET_PARAMS, choose_group),
    TLS_FUNCTION(KEYMGMT_GEN_SETTABLE_PARAMS, group_params),
    TLS_FUNCTION(KEYMGMT_GEN, generate),
    TLS_FUNCTION(KEYMGMT_GEN_CLEANUP, free_task),
    TLS_FUNCTION(KEYMGMT_FREE, free_key),
    TLS_FUNCTION(KEYMGMT_HAS, has),
    TLS_FUNCTION(KEYMGMT_GET_PARAMS, get_share),
    TLS_FUNCTION(KEYMGMT_GETTABLE_PARAMS, share_params),
    TLS_FUNCTION(KEYMGMT_SET_PARAMS, set_share),
    TLS_FUNCTION(KEYMGMT_SETTABLE_PARAMS, share_params),
    {0, NULL},
};

static int use_key(void *context, void *key, const OSSL_PARAM params[]) {
  (void)params;
  tls_task *task = context;
  task->key = key;
  return key != NULL;
}

/* Reports an output's length, and checks that its buffer, if there is one yet, can hold it. */
static bool size_output(const tls_group *group, size_t needed, const void *buffer, size_t *length) {
  if (buffer && !check_room(group, needed, length ? *length : 0)) {
    return false;
  }
  if (length) {
    *length = needed;
  }
  return true;
}

static int encapsulate(void *context, unsigned char *ciphertext, size_t *ciphertext_length,
                       unsigned char *secret, size_t *secret_length) {
  const tls_key *key = ((tls_task *)context)->key;
  const tls_group *group = key->group;
  return size_output(group, group->sizes.ciphertext, ciphertext, ciphertext_length) &&
         size_output(group, group->sizes.shared_secret, secret, secret_length) &&
         (!ciphertext || (secret && tls_key_encapsulate(key, ciphertext, secret)));
}

static int decapsulate(void *context, unsigned char *secret, size_t *secret_length,
                       const unsigned char *ciphertext, size_t ciphertext_length) {
  tls_key *key = ((tls_task *)context)->key;
  return size_output(key->group, key->group->sizes.shared_secret, secret, secret_length) &&
         (!secret || tls_key_decapsulate(key, secret, ciphertext, ciphertext_length));
}

const OSSL_DISPATCH tls_kem[] = {
    TLS_FUNCTION(KEM_NEWCTX, new_task),
    TLS_FUNCTION(KEM_FREECTX, free_task),
    TLS_FUNCTION(KEM_ENCAPSULATE_INIT, use_key),
    TLS_FUNCTION(KEM_ENCAPSULATE, encapsulate),
    TLS_FUNCTION(KEM_DECAPSULATE_INIT, use_key),
    TLS_FUNCTION(KEM_DECAPSULATE, decapsulate),
    {0, NULL},
};
