/*
 * The addon's entry point, compiled for any processor of its architecture. It exports an object of
 * functions for each build of the kernels that the processor can run. EACH_BUILD comes from
 * scripts/lib/addon-targets.ts, and lists the fastest first.
 */
#include "binding.h"
#include "processor.h"
#include "tls/install.h"

#define DECLARE(build) extern const addon_function build##_addon_functions[];
EACH_BUILD(DECLARE)

static bool export_function(napi_env env, napi_value build, const char *name, napi_callback call) {
  napi_value value;
  return napi_create_function(env, name, NAPI_AUTO_LENGTH, call, NULL, &value) == napi_ok &&
         napi_set_named_property(env, build, name, value) == napi_ok;
}

/* A build is exported whole or not at all. */
static void export_build(napi_env env, napi_value exports, const char *name,
                         const addon_function *functions) {
  napi_value build;
  bool made = napi_create_object(env, &build) == napi_ok &&
              export_function(env, build, "installTlsProvider", tls_install_provider);
  for (const addon_function *f = functions; made && f->name; f++) {
    made = export_function(env, build, f->name, f->callback);
  }
  if (made) {
    napi_set_named_property(env, exports, name, build);
  }
}

NAPI_MODULE_EXPORT napi_value napi_register_module_v1(napi_env env, napi_value exports);

napi_value napi_register_module_v1(napi_env env, napi_value exports) {
#define EXPORT(build)                                                                              \
  if (processor_runs_##build()) {                                                                  \
    export_build(env, exports, #build, build##_addon_functions);                                   \
  }
  EACH_BUILD(EXPORT)
  return exports;
}
