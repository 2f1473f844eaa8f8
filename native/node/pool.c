#include "pool.h"

static void execute(napi_env env, void *data) {
  (void)env;
  pool_task *task = data;
  task->run(task);
}

static void release(napi_env env, napi_async_work work, napi_ref owner) {
  if (work) {
    napi_delete_async_work(env, work);
  }
  if (owner) {
    napi_delete_reference(env, owner);
  }
}

/* The promise says whether the task ran. In a worker that was terminated, it cannot be settled. */
static void complete(napi_env env, napi_status status, void *data) {
  const pool_task task = *(pool_task *)data; /* JavaScript may reuse its memory from here on. */
  napi_value ran;
  release(env, task.work, task.owner);
  if (napi_get_boolean(env, status == napi_ok, &ran) == napi_ok) {
    napi_resolve_deferred(env, task.done, ran);
  }
}

napi_value pool_start(napi_env env, pool_task *task, napi_value owner) {
  napi_value name, promise;
  task->work = NULL;
  task->owner = NULL;
  if (napi_create_string_latin1(env, "lattice-kem", NAPI_AUTO_LENGTH, &name) == napi_ok &&
      napi_create_reference(env, owner, 1, &task->owner) == napi_ok &&
      napi_create_async_work(env, NULL, name, execute, complete, task, &task->work) == napi_ok &&
      napi_create_promise(env, &task->done, &promise) == napi_ok &&
      napi_queue_async_work(env, task->work) == napi_ok) {
    return promise;
  }
  release(env, task->work, task->owner);
  return NULL;
}
