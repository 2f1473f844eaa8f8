/* The functions that JavaScript calls. This file is compiled with the kernels, once per build. */
#include "binding.h"
#include "api/kem.h"

#define ALIGNMENT 32
#define MAX_ARGUMENTS 4

/* Reads a call's arguments. `valid` turns false at the first one of the wrong type. */
typedef struct {
  napi_env env;
  napi_value values[MAX_ARGUMENTS];
  bool valid;
} arguments;

typedef struct {
  void *data;
  size_t length;
} region;

static void read_arguments(arguments *args, napi_env env, napi_callback_info info, size_t count) {
  args->env = env;
  args->valid = napi_get_cb_info(env, info, &count, args->values, NULL, NULL) == napi_ok;
}

static uint32_t number_at(arguments *args, size_t index) {
  uint32_t number = 0;
  args->valid =
      args->valid && napi_get_value_uint32(args->env, args->values[index], &number) == napi_ok;
  return number;
}

/* A typed array has at least as many bytes as elements, so any type is safe to accept. */
static region bytes_at(arguments *args, size_t index) {
  region bytes = {NULL, 0};
  args->valid =
      args->valid && napi_get_typedarray_info(args->env, args->values[index], NULL, &bytes.length,
                                              &bytes.data, NULL, NULL) == napi_ok;
  return bytes;
}

static region aligned_at(arguments *args, size_t index) {
  region bytes = bytes_at(args, index);
  args->valid = args->valid && (uintptr_t)bytes.data % ALIGNMENT == 0;
  return bytes;
}

static napi_value number(napi_env env, size_t value) {
  napi_value result = NULL;
  napi_create_uint32(env, (uint32_t)value, &result);
  return result;
}

static napi_value refuse(napi_env env) {
  napi_throw_type_error(env, NULL,
                        "lattice-kem: the addon got an argument of the wrong type or size");
  return NULL;
}

static bool holds_context(region context, uint32_t construction) {
  size_t needed = kem_context_bytes(construction);
  return needed && context.length >= needed;
}

static napi_value padding(napi_env env, napi_callback_info info) {
  arguments args;
  read_arguments(&args, env, info, 1);
  region bytes = bytes_at(&args, 0);
  return args.valid ? number(env, (0 - (uintptr_t)bytes.data) % ALIGNMENT) : refuse(env);
}

static napi_value context_bytes(napi_env env, napi_callback_info info) {
  arguments args;
  read_arguments(&args, env, info, 1);
  uint32_t construction = number_at(&args, 0);
  return args.valid ? number(env, kem_context_bytes(construction)) : refuse(env);
}

static napi_value setup(napi_env env, napi_callback_info info) {
  arguments args;
  read_arguments(&args, env, info, 2);
  region context = aligned_at(&args, 0);
  uint32_t construction = number_at(&args, 1);
  if (!args.valid || !holds_context(context, construction)) {
    return refuse(env);
  }
  kem_setup(context.data, construction);
  return NULL;
}

static napi_value run(napi_env env, napi_callback_info info) {
  arguments args;
  read_arguments(&args, env, info, 4);
  region memory = aligned_at(&args, 0), io = aligned_at(&args, 1);
  uint32_t operation = number_at(&args, 2);
  const kem_context *context = memory.data;
  if (!args.valid || operation >= KEM_OPERATIONS || memory.length < sizeof *context ||
      !holds_context(memory, context->construction)) {
    return refuse(env);
  }
  const kem_layout *layout = &context->layouts[operation];
  region table = layout->table_bytes ? aligned_at(&args, 3) : (region){NULL, 0};
  /* `end` is 0 for an operation that the scheme lacks, and in a context that was never set up. */
  if (!args.valid || layout->end == 0 || io.length < layout->end ||
      table.length < layout->table_bytes) {
    return refuse(env);
  }
  return number(env, kem_run(context, io.data, operation, table.data));
}

static napi_value hash(napi_env env, napi_callback_info info) {
  arguments args;
  read_arguments(&args, env, info, 4);
  region io = bytes_at(&args, 0);
  uint32_t name = number_at(&args, 1), input_length = number_at(&args, 2),
           output_length = number_at(&args, 3);
  if (!args.valid || name >= KEM_HASHES || input_length > io.length || output_length > io.length) {
    return refuse(env);
  }
  kem_hash(io.data, name, input_length, output_length);
  return NULL;
}

const addon_function addon_functions[] = {
    {"padding", padding}, {"contextBytes", context_bytes},
    {"setup", setup},     {"run", run},
    {"hash", hash},       {NULL, NULL},
};
