/*
 * Runs each call on a painted stack of its own. It reports a hash of the stack that the call left,
 * how many bytes of vector registers it left set, and how deep it goes with the wipe turned off.
 */
#include "registers.h"
#include "replay.h"
#include <ucontext.h>

#define PAINT 0xc5
#define STACK_BYTES (1 << 20)
/* How far below the declared bound the paint goes. */
#define MARGIN_BYTES 16384
/* How much further it goes for a batch. */
#define BATCH_BYTES (1 << 18)
/* Some frames are aligned further than the ABI's stack, so padding depends on the caller. */
#define ABI_ALIGNMENT 16
#ifdef __x86_64__
#define FRAME_ALIGNMENT 64
#else
#define FRAME_ALIGNMENT 32
#endif

static uint8_t stack[STACK_BYTES] __attribute__((aligned(FRAME_ALIGNMENT)));

static struct {
  kem_instance kem;
  const kem_call *call;
  kem_status status;
  const uint8_t *callers_frame;
  registers left;
} job;

static void run_job(void) {
  job.callers_frame = __builtin_frame_address(0);
  clear_registers();
  job.status = run_operation(job.kem, io, job.call);
  save_registers(&job.left);
}

/* Every run starts from the same registers, since the kernels save some of them on the stack. */
static void run_painted(uint8_t *bottom, size_t shift) {
  static ucontext_t start, running, finished;
  if (!start.uc_link) {
    getcontext(&start);
    start.uc_link = &finished;
  }
  write_inputs(job.kem, job.call);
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

static uint32_t bytes_set(const registers *saved) {
  uint32_t count = 0;
  for (size_t i = 0; i < sizeof saved->bytes; i++) {
    count += saved->bytes[i] != 0;
  }
  return count;
}

static uint64_t hash_stack(uint64_t hash, const uint8_t *bottom) {
  for (const uint8_t *word = bottom; word < stack + STACK_BYTES; word += 8) {
    hash = ((hash << 29 | hash >> 35) + load64(word)) * 0x5851f42d4c957f2d;
  }
  return hash;
}

/* How deep a call goes if the scheme declares so much stack. */
static uint32_t depth_with(uint8_t *bottom, uint32_t declared) {
  uint32_t *wiped = &job.kem.context->sizes.stack;
  const uint32_t before = *wiped;
  uint32_t deepest = 0;
  *wiped = declared;
  for (size_t shift = 0; shift < FRAME_ALIGNMENT; shift += ABI_ALIGNMENT) {
    run_painted(bottom, shift);
    uint32_t depth = depth_reached(bottom);
    deepest = depth > deepest ? depth : deepest;
  }
  *wiped = before;
  return deepest;
}

/*
 * No branch depends on a secret, so one call shows the depth of all in its experiment. A batch adds
 * to the declared bound, and shows how much once its wipe is made to go deeper than all else.
 */
static void report_depth(uint8_t *bottom) {
  const uint32_t declared = job.kem.context->sizes.stack, more = BATCH_BYTES / 2;
  report("depth", depth_with(bottom, 0));
  report("bound", job.call->batch ? depth_with(bottom, declared + more) - more : declared);
}

kem_status observe(kem_instance kem, const kem_call *call, bool is_first) {
  /* `kem_hash` keeps its bound to itself, so only what it leaves can be checked. */
  uint32_t bound = call->operation == HASH_OPERATION ? 0 : kem.context->sizes.stack;
  bound += call->batch ? BATCH_BYTES : 0;
  require(bound + MARGIN_BYTES <= STACK_BYTES, "a stack bound that fits the harness");
  uint8_t *bottom = stack + (STACK_BYTES - MARGIN_BYTES - bound) / 8 * 8;
  job.kem = kem;
  job.call = call;
  if (is_first && bound) {
    report_depth(bottom);
  }
  uint64_t hash = 0;
  for (size_t shift = 0; shift < FRAME_ALIGNMENT; shift += ABI_ALIGNMENT) {
    run_painted(bottom, shift);
    hash = hash_stack(hash, bottom);
  }
  report("stack", (uint32_t)(hash >> 32));
  report("registers", bytes_set(&job.left));
  read_outputs(kem, call);
  return job.status;
}
