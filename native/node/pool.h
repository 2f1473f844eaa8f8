/* Runs work on Node's thread pool. This file is compiled once, and serves every build. */
#ifndef LATTICE_NODE_POOL_H
#define LATTICE_NODE_POOL_H

#include "binding.h"

/* The addon allocates nothing, so a task lies in memory that JavaScript owns. */
typedef struct pool_task pool_task;
struct pool_task {
  void (*run)(pool_task *task);
  napi_async_work work;
  napi_deferred done;
  napi_ref owner;
};

/*
 * Calls `task->run` on another thread, and gives a promise that resolves afterwards. Until then it
 * keeps `owner` alive, which must reach the task and all memory that it uses. Node waits for the
 * task before it frees a worker that was terminated. Returns null if nothing could be started.
 */
napi_value pool_start(napi_env env, pool_task *task, napi_value owner);

#endif
