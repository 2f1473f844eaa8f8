/* The functions that JavaScript calls. This file is compiled with the kernels, once per build. */
#include "binding.h"
#include "api/constructions.h"
#include "api/kem.h"
#include "pool.h"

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

/* Null for an operation that the scheme lacks, and in a context that was never set up. */
static const kem_layout *layout_in(const arguments *args, region memory, uint32_t operation) {
  const kem_context *context = memory.data;
  bool valid = args->valid && operation < KEM_OPERATIONS && memory.length >= sizeof *context &&
               holds_context(memory, context->construction) && context->layouts[operation].end;
  return valid ? &context->layouts[operation] : NULL;
}

static napi_value run(napi_env env, napi_callback_info info) {
  arguments args;
  read_arguments(&args, env, info, 4);
  region memory = aligned_at(&args, 0), io = aligned_at(&args, 1);
  uint32_t operation = number_at(&args, 2);
  const kem_layout *layout = layout_in(&args, memory, operation);
  if (!layout) {
    return refuse(env);
  }
  region table = layout->table_bytes ? aligned_at(&args, 3) : (region){NULL, 0};
  if (!args.valid || io.length < layout->end || table.length < layout->table_bytes) {
    return refuse(env);
  }
  return number(env, kem_run(memory.data, io.data, operation, table.data));
}

static napi_value batch_size(napi_env env, napi_callback_info info) {
#define BATCH_SIZE(name, batch) batch,
  static const uint8_t sizes[] = {EACH_CONSTRUCTION(BATCH_SIZE)};
  arguments args;
  read_arguments(&args, env, info, 1);
  region memory = aligned_at(&args, 0);
  const kem_context *context = memory.data;
  return layout_in(&args, memory, KEM_DECAPSULATE) ? number(env, sizes[context->construction])
                                                   : refuse(env);
}

/*
 * The start of a batch's memory, which src/core/batch.ts mirrors. In the place of each job, it writes
 * the offsets of the job's two inputs and of its outputs. Afterwards it reads the job's status.
 */
typedef struct {
  pool_task task;
  const kem_context *context;
  uint32_t operation, count;
  kem_job jobs[];
} batch;
_Static_assert(sizeof(batch) == 48 && sizeof(kem_job) == 48 && offsetof(kem_job, status) == 40,
               "src/core/batch.ts relies on these.");

static void run_jobs(pool_task *task) {
  batch *b = (batch *)task;
  kem_run_batch(b->context, b->operation, b->jobs, b->count);
}

/* Turns the offsets in a job's place into the job. Returns false if one is out of bounds. */
static bool read_job(kem_job *job, const batch *b, region memory, const void *table) {
  const kem_layout *layout = &b->context->layouts[b->operation];
  const size_t starts[] = {0, layout->input[1], layout->output[0], layout->end};
  uint8_t *places[4];
  for (size_t i = 0; i < 3; i++) {
    size_t offset = ((const uint32_t *)job)[i];
    if (offset % ALIGNMENT || offset < sizeof *b + b->count * sizeof *job ||
        offset + starts[i + 1] - starts[i] > memory.length) {
      return false;
    }
    places[i] = (uint8_t *)memory.data + offset;
  }
  places[3] = places[2] + layout->output[1] - layout->output[0];
  *job = kem_job_of(b->operation, places, table);
  return true;
}

/* Element `index` of the array in the first argument. It takes the place of the last argument. */
static region element_at(arguments *args, uint32_t index) {
  napi_value *spare = &args->values[MAX_ARGUMENTS - 1];
  args->valid =
      args->valid && napi_get_element(args->env, args->values[0], index, spare) == napi_ok;
  return aligned_at(args, MAX_ARGUMENTS - 1);
}

/* The arguments are [context, memory, and the table of each job if it has one], operation, count. */
static batch *read_batch(arguments *args, napi_env env, napi_callback_info info) {
  read_arguments(args, env, info, 3);
  uint32_t operation = number_at(args, 1), count = number_at(args, 2);
  region context = element_at(args, 0), memory = element_at(args, 1);
  const kem_layout *layout = layout_in(args, context, operation);
  batch *b = memory.data;
  if (!layout || !kem_has_jobs(operation) || memory.length < sizeof *b + count * sizeof(kem_job)) {
    return NULL;
  }
  *b = (batch){{.run = run_jobs}, context.data, operation, count};
  for (uint32_t i = 0; i < count; i++) {
    region table = layout->table_bytes ? element_at(args, 2 + i) : (region){NULL, 0};
    if (!args->valid || table.length < layout->table_bytes ||
        !read_job(&b->jobs[i], b, memory, table.data)) {
      return NULL;
    }
  }
  return b;
}

static napi_value run_batch(napi_env env, napi_callback_info info) {
  arguments args;
  batch *b = read_batch(&args, env, info);
  if (!b) {
    return refuse(env);
  }
  run_jobs(&b->task);
  return NULL;
}

static napi_value start_batch(napi_env env, napi_callback_info info) {
  arguments args;
  batch *b = read_batch(&args, env, info);
  return b ? pool_start(env, &b->task, args.values[0]) : refuse(env);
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
    {"padding", padding},
    {"contextBytes", context_bytes},
    {"setup", setup},
    {"run", run},
    {"batchSize", batch_size},
    {"runBatch", run_batch},
    {"startBatch", start_batch},
    {"hash", hash},
    {NULL, NULL},
};
