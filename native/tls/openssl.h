/*
 * The part of OpenSSL 3's stable provider interface that we use, under OpenSSL's own names. It is
 * declared here so that the binaries depend on no machine's headers. A test compiles this file
 * after the real headers, where any difference is an error. See provider-base(7),
 * provider-keymgmt(7) and provider-kem(7).
 */
#ifndef LATTICE_TLS_OPENSSL_H
#define LATTICE_TLS_OPENSSL_H

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

typedef struct ossl_core_handle_st OSSL_CORE_HANDLE;
typedef struct ossl_lib_ctx_st OSSL_LIB_CTX;
typedef struct ossl_provider_st OSSL_PROVIDER;
typedef struct ossl_dispatch_st OSSL_DISPATCH;
typedef struct ossl_item_st OSSL_ITEM;
typedef struct ossl_algorithm_st OSSL_ALGORITHM;
typedef struct ossl_param_st OSSL_PARAM;

#ifndef OPENSSL_CORE_H
struct ossl_dispatch_st {
  int function_id;
  void (*function)(void);
};

struct ossl_item_st {
  unsigned int id;
  void *ptr;
};

struct ossl_algorithm_st {
  const char *algorithm_names, *property_definition;
  const OSSL_DISPATCH *implementation;
  const char *algorithm_description;
};

struct ossl_param_st {
  const char *key;
  unsigned int data_type;
  void *data;
  size_t data_size, return_size;
};
#endif

#define OSSL_PARAM_INTEGER 1
#define OSSL_PARAM_UTF8_STRING 4
#define OSSL_PARAM_OCTET_STRING 5
#define OSSL_PARAM_UTF8_PTR 6

#define OSSL_PROV_PARAM_CORE_VERSION "openssl-version"
#define OSSL_PROV_PARAM_CORE_PROV_NAME "provider-name"
#define OSSL_PROV_PARAM_NAME "name"
#define OSSL_PROV_PARAM_STATUS "status"
#define OSSL_PKEY_PARAM_GROUP_NAME "group"
#define OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY "encoded-pub-key"
#define OSSL_CAPABILITY_TLS_GROUP_NAME "tls-group-name"
#define OSSL_CAPABILITY_TLS_GROUP_NAME_INTERNAL "tls-group-name-internal"
#define OSSL_CAPABILITY_TLS_GROUP_ID "tls-group-id"
#define OSSL_CAPABILITY_TLS_GROUP_ALG "tls-group-alg"
#define OSSL_CAPABILITY_TLS_GROUP_SECURITY_BITS "tls-group-sec-bits"
#define OSSL_CAPABILITY_TLS_GROUP_IS_KEM "tls-group-is-kem"
#define OSSL_CAPABILITY_TLS_GROUP_MIN_TLS "tls-min-tls"
#define OSSL_CAPABILITY_TLS_GROUP_MAX_TLS "tls-max-tls"
#define OSSL_CAPABILITY_TLS_GROUP_MIN_DTLS "tls-min-dtls"
#define OSSL_CAPABILITY_TLS_GROUP_MAX_DTLS "tls-max-dtls"
#define TLS1_3_VERSION 0x0304

#define OSSL_OP_KEYMGMT 10
#define OSSL_OP_KEM 14
#define OSSL_KEYMGMT_SELECT_PRIVATE_KEY 0x01
#define OSSL_KEYMGMT_SELECT_PUBLIC_KEY 0x02

typedef int OSSL_CALLBACK(const OSSL_PARAM[], void *);
typedef int OSSL_provider_init_fn(const OSSL_CORE_HANDLE *, const OSSL_DISPATCH *,
                                  const OSSL_DISPATCH **, void **);

/* What OpenSSL gives to a provider. */
#define OSSL_FUNC_CORE_GET_PARAMS 2
#define OSSL_FUNC_CORE_NEW_ERROR 5
#define OSSL_FUNC_CORE_VSET_ERROR 7
#define OSSL_FUNC_CRYPTO_ZALLOC 21
#define OSSL_FUNC_CRYPTO_CLEAR_FREE 23
#define OSSL_FUNC_GET_ENTROPY 101
#define OSSL_FUNC_CLEANUP_ENTROPY 102
typedef int OSSL_FUNC_core_get_params_fn(const OSSL_CORE_HANDLE *, OSSL_PARAM[]);
typedef void OSSL_FUNC_core_new_error_fn(const OSSL_CORE_HANDLE *);
typedef void OSSL_FUNC_core_vset_error_fn(const OSSL_CORE_HANDLE *, uint32_t, const char *,
                                          va_list);
typedef void *OSSL_FUNC_CRYPTO_zalloc_fn(size_t, const char *, int);
typedef void OSSL_FUNC_CRYPTO_clear_free_fn(void *, size_t, const char *, int);
typedef size_t OSSL_FUNC_get_entropy_fn(const OSSL_CORE_HANDLE *, unsigned char **, int, size_t,
                                        size_t);
typedef void OSSL_FUNC_cleanup_entropy_fn(const OSSL_CORE_HANDLE *, unsigned char *, size_t);

/* What a provider gives to OpenSSL. */
#define OSSL_FUNC_PROVIDER_TEARDOWN 1024
#define OSSL_FUNC_PROVIDER_GET_PARAMS 1026
#define OSSL_FUNC_PROVIDER_QUERY_OPERATION 1027
#define OSSL_FUNC_PROVIDER_GET_REASON_STRINGS 1029
#define OSSL_FUNC_PROVIDER_GET_CAPABILITIES 1030
typedef void OSSL_FUNC_provider_teardown_fn(void *);
typedef int OSSL_FUNC_provider_get_params_fn(void *, OSSL_PARAM[]);
typedef const OSSL_ALGORITHM *OSSL_FUNC_provider_query_operation_fn(void *, int, int *);
typedef const OSSL_ITEM *OSSL_FUNC_provider_get_reason_strings_fn(void *);
typedef int OSSL_FUNC_provider_get_capabilities_fn(void *, const char *, OSSL_CALLBACK *, void *);

#define OSSL_FUNC_KEYMGMT_GEN_INIT 2
#define OSSL_FUNC_KEYMGMT_GEN_SET_PARAMS 4
#define OSSL_FUNC_KEYMGMT_GEN_SETTABLE_PARAMS 5
#define OSSL_FUNC_KEYMGMT_GEN 6
#define OSSL_FUNC_KEYMGMT_GEN_CLEANUP 7
#define OSSL_FUNC_KEYMGMT_FREE 10
#define OSSL_FUNC_KEYMGMT_GET_PARAMS 11
#define OSSL_FUNC_KEYMGMT_GETTABLE_PARAMS 12
#define OSSL_FUNC_KEYMGMT_SET_PARAMS 13
#define OSSL_FUNC_KEYMGMT_SETTABLE_PARAMS 14
#define OSSL_FUNC_KEYMGMT_HAS 21
typedef void *OSSL_FUNC_keymgmt_gen_init_fn(void *, int, const OSSL_PARAM[]);
typedef int OSSL_FUNC_keymgmt_gen_set_params_fn(void *, const OSSL_PARAM[]);
typedef const OSSL_PARAM *OSSL_FUNC_keymgmt_gen_settable_params_fn(void *, void *);
typedef void *OSSL_FUNC_keymgmt_gen_fn(void *, OSSL_CALLBACK *, void *);
typedef void OSSL_FUNC_keymgmt_gen_cleanup_fn(void *);
typedef void OSSL_FUNC_keymgmt_free_fn(void *);
typedef int OSSL_FUNC_keymgmt_get_params_fn(void *, OSSL_PARAM[]);
typedef const OSSL_PARAM *OSSL_FUNC_keymgmt_gettable_params_fn(void *);
typedef int OSSL_FUNC_keymgmt_set_params_fn(void *, const OSSL_PARAM[]);
typedef int OSSL_FUNC_keymgmt_has_fn(const void *, int);

#define OSSL_FUNC_KEM_NEWCTX 1
#define OSSL_FUNC_KEM_ENCAPSULATE_INIT 2
#define OSSL_FUNC_KEM_ENCAPSULATE 3
#define OSSL_FUNC_KEM_DECAPSULATE_INIT 4
#define OSSL_FUNC_KEM_DECAPSULATE 5
#define OSSL_FUNC_KEM_FREECTX 6
typedef void *OSSL_FUNC_kem_newctx_fn(void *);
typedef int OSSL_FUNC_kem_encapsulate_init_fn(void *, void *, const OSSL_PARAM[]);
typedef int OSSL_FUNC_kem_encapsulate_fn(void *, unsigned char *, size_t *, unsigned char *,
                                         size_t *);
typedef int OSSL_FUNC_kem_decapsulate_fn(void *, unsigned char *, size_t *, const unsigned char *,
                                         size_t);
typedef void OSSL_FUNC_kem_freectx_fn(void *);

/* The functions of libcrypto with which install.c adds the provider to Node's OpenSSL. */
int OSSL_PROVIDER_available(OSSL_LIB_CTX *, const char *name);
int OSSL_PROVIDER_add_builtin(OSSL_LIB_CTX *, const char *name, OSSL_provider_init_fn *);
OSSL_PROVIDER *OSSL_PROVIDER_try_load(OSSL_LIB_CTX *, const char *name, int retain_fallbacks);
int EVP_default_properties_is_fips_enabled(OSSL_LIB_CTX *);
void ERR_clear_error(void);

#endif
