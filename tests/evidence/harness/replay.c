/* Reads the file that ../support/replay.ts writes, and prints a line of JSON for each call in it. */
#include "replay.h"

/* Followed by the public key whose table the call reads, both inputs, and both expected outputs. */
typedef struct {
  scheme_row row;
  hash_request hash;
  uint32_t batch, operation, status, is_first, table_key_bytes, input_bytes[2], output_bytes[2];
} record;

uint8_t io[MAX_ARGUMENT_BYTES] ALIGNED;

void report(const char *name, uint32_t value) {
  printf("\"%s\":%u,", name, value);
}

kem_layout layout_of(kem_instance kem, const kem_call *call) {
  if (call->operation == HASH_OPERATION) {
    return (kem_layout){.end = call->output_bytes[0]};
  }
  return kem.context->layouts[call->operation];
}

void write_inputs(kem_instance kem, const kem_call *call) {
  const kem_layout layout = layout_of(kem, call);
  require(layout.end <= sizeof io, "arguments that fit the harness");
  memset(io, 0, layout.end);
  for (size_t i = 0; i < 2; i++) {
    memcpy(io + layout.input[i], call->input[i], call->input_bytes[i]);
  }
}

void read_outputs(kem_instance kem, const kem_call *call) {
  const kem_layout layout = layout_of(kem, call);
  for (size_t i = 0; i < 2; i++) {
    memcpy(call->output[i], io + layout.output[i], call->output_bytes[i]);
  }
}

static uint8_t *read_exactly(FILE *file, uint8_t bytes[MAX_ARGUMENT_BYTES], size_t length) {
  require(length <= MAX_ARGUMENT_BYTES, "arguments that fit the harness");
  require(fread(bytes, 1, length, file) == length, "a whole record");
  return bytes;
}

/* Each backend has a layout of its own for tables, so none is recorded. */
static void precompute(FILE *file, kem_instance kem, uint32_t key_bytes) {
  memset(kem.table, 0, kem.context->sizes.table);
  memset(io, 0, sizeof io);
  read_exactly(file, io + kem.context->layouts[KEM_PRECOMPUTE].input[0], key_bytes);
  kem_run(kem.context, io, KEM_PRECOMPUTE, kem.table);
}

static void replay(FILE *file, kem_instance kem, const record *next) {
  static uint8_t inputs[2][MAX_ARGUMENT_BYTES], outputs[2][MAX_ARGUMENT_BYTES];
  static uint8_t expected[MAX_ARGUMENT_BYTES];
  if (next->table_key_bytes) {
    precompute(file, kem, next->table_key_bytes);
  }
  kem_call call = {.operation = next->operation, .hash = next->hash, .batch = next->batch};
  for (size_t i = 0; i < 2; i++) {
    call.input[i] = read_exactly(file, inputs[i], next->input_bytes[i]);
    call.input_bytes[i] = next->input_bytes[i];
    call.output[i] = outputs[i];
    call.output_bytes[i] = next->output_bytes[i];
  }
  printf("{");
  kem_status status = observe(kem, &call, next->is_first);
  bool agrees = status == next->status;
  for (size_t i = 0; i < 2; i++) {
    read_exactly(file, expected, call.output_bytes[i]);
    agrees &= status != KEM_OK || !memcmp(outputs[i], expected, call.output_bytes[i]);
  }
  printf("\"agrees\":%s}\n", agrees ? "true" : "false");
}

int main(int count, char **arguments) {
  FILE *file = count == 2 ? fopen(arguments[1], "rb") : NULL;
  require(file, "a file of calls");
  kem_instance kem = {NULL, NULL};
  scheme_row current;
  for (record next; fread(&next, sizeof next, 1, file) == 1;) {
    bool needs_scheme = next.operation != HASH_OPERATION;
    if (needs_scheme && (!kem.context || memcmp(&current, &next.row, sizeof current))) {
      free_instance(kem);
      current = next.row;
      kem = new_instance(&current);
    }
    replay(file, kem, &next);
  }
  free_instance(kem);
  return fclose(file);
}
