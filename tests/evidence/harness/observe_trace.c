/*
 * Runs each call in the copy of an addon that ../support/machine-instrument.ts has rewritten. It reports
 * the hashes of its branches and addresses, what it declassified, and the functions that it entered.
 */
#include "bytes.h"
#include "replay.h"

#define VERDICT_BYTES sizeof(uint32_t)

/* These belong to the rewritten code. */
extern uint64_t branch_hash, address_hash;
extern uint8_t functions_entered[], functions_entered_end[];

static struct {
  bool active, is_first;
  size_t position;
  uint8_t first_bytes[MAX_ARGUMENT_BYTES];
} released;

/* Puts in what the experiment's first call had here. ../support/leaks.ts judges what was there. */
void declassify(void *bytes, size_t length) {
  if (!released.active) {
    return;
  }
  printf(released.position ? ",\"" : "\"");
  for (size_t i = 0; i < length; i++) {
    printf("%02x", ((const uint8_t *)bytes)[i]);
  }
  printf("\"");
  require(released.position + length <= MAX_ARGUMENT_BYTES, "public bytes that fit the harness");
  if (released.is_first) {
    memcpy(released.first_bytes + released.position, bytes, length);
  } else if (length != VERDICT_BYTES) {
    memcpy(bytes, released.first_bytes + released.position, length);
  }
  released.position += length;
}

static void report_functions(void) {
  const char *separator = "";
  printf("\"entered\":[");
  for (uint8_t *entered = functions_entered; entered < functions_entered_end; entered++) {
    if (*entered) {
      printf("%s%td", separator, entered - functions_entered);
      separator = ",";
      *entered = 0;
    }
  }
  printf("],");
}

kem_status observe(kem_instance kem, const kem_call *call, bool is_first) {
  write_inputs(kem, call);
  released.active = true;
  released.is_first = is_first;
  released.position = 0;
  branch_hash = address_hash = 1;
  printf("\"declassified\":[");
  kem_status status = run_operation(kem, io, call);
  printf("],");
  released.active = false;
  report("branch", (uint32_t)(branch_hash ^ branch_hash >> 32));
  report("address", (uint32_t)(address_hash ^ address_hash >> 32));
  report_functions();
  read_outputs(kem, call);
  return status;
}
