/* What one build of the kernels gives to the addon. */
#ifndef LATTICE_NODE_BINDING_H
#define LATTICE_NODE_BINDING_H

#ifndef _WIN32
/* OpenSSL loads the same file as a provider, in programs that have no Node-API. */
#define NAPI_EXTERN __attribute__((visibility("default"), weak))
#endif
#define NAPI_VERSION 8
#include <node_api.h>

typedef struct {
  const char *name;
  napi_callback callback;
} addon_function;

/* Ends with a null name. Like all of a build's symbols, it is linked as <build>_addon_functions. */
extern const addon_function addon_functions[];

#endif
