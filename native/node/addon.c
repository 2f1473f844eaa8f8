/*
 * The addon's entry point, compiled for any processor of its architecture. It exports an object of
 * functions for each build of the kernels that the processor can run. EACH_BUILD comes from
 * scripts/lib/addon-targets.ts, and lists the fastest first.
 */
#include "binding.h"
#include "processor.h"

#define DECLARE(build) extern const addon_function build##_addon_functions[];
EACH_BUILD(DECLARE)

/* A build is exported whole or not at all. */
static void export_build(napi_env env, napi_value exports, const char *name,
                         const addon_function *functions) {
  napi_value build, value;
  bool made = napi_create_object(env, &build) == napi_ok;
  for (const addon_function *f = functions; made && f->name; f++) {
    made = napi_create_function(env, f->name, NAPI_AUTO_LENGTH, f->callback, NULL, &value) ==
               napi_ok &&
           napi_set_named_property(env, build, f->name, value) == napi_ok;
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
