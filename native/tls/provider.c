#include "provider.h"
#include "operations.h"

static OSSL_FUNC_provider_teardown_fn tear_down;
static OSSL_FUNC_provider_get_params_fn describe;
static OSSL_FUNC_provider_query_operation_fn algorithms;
static OSSL_FUNC_provider_get_reason_strings_fn reasons;
static OSSL_FUNC_provider_get_capabilities_fn offer_groups;

/* libssl drops a group whose algorithm it finds in another provider, so the two names differ. */
static const char *name_of(const tls_provider *provider) {
  return provider->research ? TLS_RESEARCH_PROVIDER : TLS_STANDARD_PROVIDER;
}

static const OSSL_ALGORITHM *algorithms(void *context, int operation, int *no_store) {
#define LIST(name, functions)                                                                      \
  {{name, "provider=" name, functions, "Key shares for TLS 1.3"}}
  static const OSSL_ALGORITHM key_managers[2][2] = {LIST(TLS_STANDARD_PROVIDER, tls_key_manager),
                                                    LIST(TLS_RESEARCH_PROVIDER, tls_key_manager)};
  static const OSSL_ALGORITHM kems[2][2] = {LIST(TLS_STANDARD_PROVIDER, tls_kem),
                                            LIST(TLS_RESEARCH_PROVIDER, tls_kem)};
  const tls_provider *provider = context;
  *no_store = false;
  if (operation == OSSL_OP_KEYMGMT) {
    return key_managers[provider->research];
  }
  return operation == OSSL_OP_KEM ? kems[provider->research] : NULL;
}

#define TEXT(key, text) {key, OSSL_PARAM_UTF8_STRING, (void *)(text), tls_text_length(text), 0}
#define NUMBER(key, number) {key, OSSL_PARAM_INTEGER, &(int){number}, sizeof(int), 0}

static int offer_groups(void *context, const char *capability, OSSL_CALLBACK *add, void *argument) {
  const tls_provider *provider = context;
  const int unlimited = 0, never = -1;
  size_t count = tls_same_text(capability, "TLS-GROUP") ? provider->groups->count : 0;
  for (size_t i = 0; i < count; i++) {
    const tls_group *group = &provider->groups->list[i];
    const OSSL_PARAM params[] = {
        TEXT(OSSL_CAPABILITY_TLS_GROUP_NAME, group->name),
        TEXT(OSSL_CAPABILITY_TLS_GROUP_NAME_INTERNAL, group->name),
        TEXT(OSSL_CAPABILITY_TLS_GROUP_ALG, name_of(provider)),
        NUMBER(OSSL_CAPABILITY_TLS_GROUP_ID, group->id),
        NUMBER(OSSL_CAPABILITY_TLS_GROUP_SECURITY_BITS, group->security_bits),
        NUMBER(OSSL_CAPABILITY_TLS_GROUP_IS_KEM, true),
        NUMBER(OSSL_CAPABILITY_TLS_GROUP_MIN_TLS, TLS1_3_VERSION),
        NUMBER(OSSL_CAPABILITY_TLS_GROUP_MAX_TLS, unlimited),
        NUMBER(OSSL_CAPABILITY_TLS_GROUP_MIN_DTLS, never),
        NUMBER(OSSL_CAPABILITY_TLS_GROUP_MAX_DTLS, never),
        {NULL, 0, NULL, 0, 0},
    };
    if (!add(params, argument)) {
      return false;
    }
  }
  return true;
}

/* For `openssl list -providers`. */
static int describe(void *provider, OSSL_PARAM params[]) {
  OSSL_PARAM *name = tls_find_param(params, OSSL_PROV_PARAM_NAME, OSSL_PARAM_UTF8_PTR);
  OSSL_PARAM *status = tls_find_param(params, OSSL_PROV_PARAM_STATUS, OSSL_PARAM_INTEGER);
  if (name && name->data) {
    *(const char **)name->data = name_of(provider);
    name->return_size = tls_text_length(name_of(provider));
  }
  if (status && status->data && status->data_size == sizeof(int)) {
    *(int *)status->data = true;
    status->return_size = sizeof(int);
  }
  return true;
}

static const OSSL_ITEM *reasons(void *provider) {
  (void)provider;
  return tls_reasons;
}

static void tear_down(void *context) {
  tls_provider *provider = context;
  tls_groups_free(&provider->core, provider->groups);
  tls_free(&provider->core, provider);
}

static const char *ask_core(const tls_core *core, const char *key) {
  const char *text = "";
  OSSL_PARAM params[] = {{key, OSSL_PARAM_UTF8_PTR, &text, 0, 0}, {NULL, 0, NULL, 0, 0}};
  core->get_params(core->handle, params);
  return text;
}

/* Of the versions that load providers, only 3.0 to 3.4 lack ML-KEM. */
static bool has_own_ml_kem(const tls_core *core) {
  const char *version = ask_core(core, OSSL_PROV_PARAM_CORE_VERSION);
  return !(version[0] == '3' && version[1] == '.' && version[2] >= '0' && version[2] < '5' &&
           version[3] == '.');
}

int OSSL_provider_init(const OSSL_CORE_HANDLE *handle, const OSSL_DISPATCH *core_functions,
                       const OSSL_DISPATCH **own_functions, void **context) {
  static const OSSL_DISPATCH functions[] = {
      TLS_FUNCTION(PROVIDER_TEARDOWN, tear_down),
      TLS_FUNCTION(PROVIDER_GET_PARAMS, describe),
      TLS_FUNCTION(PROVIDER_QUERY_OPERATION, algorithms),
      TLS_FUNCTION(PROVIDER_GET_REASON_STRINGS, reasons),
      TLS_FUNCTION(PROVIDER_GET_CAPABILITIES, offer_groups),
      {0, NULL},
  };
  tls_core core;
  tls_provider *provider =
      tls_core_bind(&core, handle, core_functions) ? tls_allocate(&core, sizeof *provider) : NULL;
  if (!provider) {
    return false;
  }
  provider->core = core;
  provider->research =
      tls_same_text(ask_core(&core, OSSL_PROV_PARAM_CORE_PROV_NAME), TLS_RESEARCH_PROVIDER);
  unsigned standard = 1 << TLS_FRODO_KEM | (has_own_ml_kem(&core) ? 0 : 1 << TLS_ML_KEM);
  provider->groups =
      tls_groups_new(&provider->core, provider->research ? 1 << TLS_RESEARCH : standard);
  if (!provider->groups) {
    tls_free(&core, provider);
    return false;
  }
  *own_functions = functions;
  *context = provider;
  return true;
}
