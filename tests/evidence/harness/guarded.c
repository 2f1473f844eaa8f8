#include "guarded.h"
#include <sanitizer/asan_interface.h>

/* Slack starts out as this, since its contents must not matter. */
#define JUNK 0xa5

/*
 * `kem_run` finds arguments by offsets from one base, so they cannot come from separate calls to
 * malloc. Instead each has a slot of its own, all poisoned but for the argument and its slack.
 */
#define GAP_BYTES 65536
#define SLOT_BYTES (GAP_BYTES + MAX_ARGUMENT_BYTES + GAP_BYTES)

static uint8_t slots[4 * SLOT_BYTES] ALIGNED;

static uint32_t open_slot(size_t slot, size_t length) {
  uint32_t offset = (uint32_t)(slot * SLOT_BYTES + GAP_BYTES);
  if (length) {
    ASAN_UNPOISON_MEMORY_REGION(slots + offset, length + KEM_SLACK_BYTES);
    memset(slots + offset, 0, length);
    memset(slots + offset + length, JUNK, KEM_SLACK_BYTES);
  }
  return offset;
}

static void close_slot(size_t offset, size_t length, bool is_output) {
  for (size_t i = 0; length && i < KEM_SLACK_BYTES; i++) {
    uint8_t byte = slots[offset + length + i];
    require(byte == JUNK || (is_output && byte == 0), "nothing but zeros written into slack");
  }
  ASAN_POISON_MEMORY_REGION(slots + offset, length + KEM_SLACK_BYTES);
}

static __attribute__((constructor)) void poison_slots(void) {
  ASAN_POISON_MEMORY_REGION(slots, sizeof slots);
}

/* `kem_hash` works in place, and is promised no slack. */
static kem_status hash_guarded(kem_instance kem, const kem_call *call) {
  uint8_t *io = memcpy(calloc(call->output_bytes[0], 1), call->input[0], call->input_bytes[0]);
  kem_status status = run_operation(kem, io, call);
  memcpy(call->output[0], io, call->output_bytes[0]);
  free(io);
  return status;
}

static kem_status run_with_table_kept(kem_instance kem, const kem_call *call) {
  const size_t length = kem.context->layouts[call->operation].table_bytes;
  if (!length || call->operation == KEM_PRECOMPUTE) {
    return run_operation(kem, slots, call);
  }
  uint8_t *before = memcpy(malloc(length), kem.table, length);
  kem_status status = run_operation(kem, slots, call);
  require(!memcmp(before, kem.table, length), "an unchanged table");
  free(before);
  return status;
}

kem_status run_guarded(kem_instance kem, const kem_call *call) {
  if (call->operation == HASH_OPERATION) {
    return hash_guarded(kem, call);
  }
  kem_layout *layout = &kem.context->layouts[call->operation];
  const kem_layout packed = *layout;
  require(layout->end <= MAX_ARGUMENT_BYTES, "arguments that fit the harness");
  for (size_t i = 0; i < 2; i++) {
    layout->input[i] = open_slot(i, call->input_bytes[i]);
    layout->output[i] = open_slot(2 + i, call->output_bytes[i]);
    memcpy(slots + layout->input[i], call->input[i], call->input_bytes[i]);
  }
  kem_status status = run_with_table_kept(kem, call);
  for (size_t i = 0; i < 2; i++) {
    require(!memcmp(slots + layout->input[i], call->input[i], call->input_bytes[i]),
            "unchanged inputs");
    memcpy(call->output[i], slots + layout->output[i], call->output_bytes[i]);
    close_slot(layout->input[i], call->input_bytes[i], false);
    close_slot(layout->output[i], call->output_bytes[i], true);
  }
  *layout = packed;
  return status;
}
