/*
 * Runs each call on a painted stack of its own. The figures are how deep the call went with the
 * wipe turned off, and a hash of the stack that it left with the wipe on.
 */
#include "replay.h"
#include <ucontext.h>

#define PAINT 0xc5
#define STACK_BYTES (1 << 20)
/* How far below the declared bound the paint goes. */
#define MARGIN_BYTES 16384
/* The ABI aligns the stack to 16 bytes and the kernels to 32, so padding depends on the caller. */
#define ABI_ALIGNMENT 16

static uint8_t stack[STACK_BYTES] ALIGNED, io[MAX_ARGUMENT_BYTES] ALIGNED;

static struct {
  const kem_context *context;
  const kem_call *call;
  kem_status status;
  const uint8_t *callers_frame;
} job;

static void run_job(void) {
  job.callers_frame = __builtin_frame_address(0);
  job.status = run_operation(job.context, io, job.call);
}

/* Every run starts from the same registers, since the kernels save some of them on the stack. */
static void run_painted(uint8_t *bottom, size_t shift) {
  static ucontext_t start, running, finished;
  if (!start.uc_link) {
    getcontext(&start);
    start.uc_link = &finished;
  }
  write_inputs(io, layout_of(job.context, job.call->operation), job.call);
  memset(bottom, PAINT, (size_t)(stack + STACK_BYTES - bottom));
  running = start;
  running.uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_BYTES - shift};
  makecontext(&running, run_job, 0);
  swapcontext(&finished, &running);
}

static uint32_t depth_reached(const uint8_t *lowest) {
  while (*lowest == PAINT) {
    lowest++;
  }
  return (uint32_t)(job.callers_frame - lowest);
}

static uint64_t hash_stack(uint64_t hash, const uint8_t *bottom) {
  for (const uint8_t *word = bottom; word < stack + STACK_BYTES; word += 8) {
    hash = ((hash << 29 | hash >> 35) + load64(word)) * 0x5851f42d4c957f2d;
  }
  return hash;
}

kem_status observe(kem_context *context, const kem_call *call, uint32_t figures[2]) {
  const uint32_t bound = context->sizes.stack;
  require(bound + MARGIN_BYTES <= STACK_BYTES, "a stack bound that fits the harness");
  uint8_t *bottom = stack + (STACK_BYTES - MARGIN_BYTES - bound) / 8 * 8;
  uint64_t hash = 0;
  job.context = context;
  job.call = call;
  for (size_t shift = 0; shift <= ABI_ALIGNMENT; shift += ABI_ALIGNMENT) {
    context->sizes.stack = 0;
    run_painted(bottom, shift);
    uint32_t depth = depth_reached(bottom);
    figures[0] = depth > figures[0] ? depth : figures[0];

    context->sizes.stack = bound;
    run_painted(bottom, shift);
    hash = hash_stack(hash, bottom);
  }
  figures[1] = (uint32_t)(hash >> 32);
  read_outputs(io, layout_of(context, call->operation), call);
  return job.status;
}
