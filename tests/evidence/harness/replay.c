/* Reads the file that ../support/native.ts writes, and prints a line for each call in it. */
#include "replay.h"

/* Followed by both inputs and then both expected outputs. */
typedef struct {
  scheme_row row;
  uint32_t operation, status, input_bytes[2];
} record;

const kem_layout *layout_of(const kem_context *context, kem_operation operation) {
  static const kem_layout in_place = {.output_bytes = {32, 0}, .end = 2048};
  return operation == HASH_OPERATION ? &in_place : &context->layouts[operation];
}

kem_status run_operation(const kem_context *context, uint8_t *io, const kem_call *call) {
  if (call->operation != HASH_OPERATION) {
    return kem_run(context, io, call->operation, NULL);
  }
  size_t length = call->input_bytes[0];
  kem_hash(io, length % KEM_HASHES, length, layout_of(context, HASH_OPERATION)->output_bytes[0]);
  return KEM_OK;
}

void write_inputs(uint8_t *io, const kem_layout *layout, const kem_call *call) {
  memset(io, 0, layout->end);
  for (size_t i = 0; i < 2; i++) {
    memcpy(io + layout->input[i], call->input[i], call->input_bytes[i]);
  }
}

void read_outputs(const uint8_t *io, const kem_layout *layout, const kem_call *call) {
  for (size_t i = 0; i < 2; i++) {
    memcpy(call->output[i], io + layout->output[i], layout->output_bytes[i]);
  }
}

static void read_exactly(FILE *file, uint8_t *bytes, size_t length) {
  require(fread(bytes, 1, length, file) == length, "a whole record");
}

static void replay(FILE *file, kem_context *context, const record *next) {
  static uint8_t inputs[2][MAX_ARGUMENT_BYTES], outputs[2][MAX_ARGUMENT_BYTES];
  static uint8_t expected[MAX_ARGUMENT_BYTES];
  const kem_layout *layout = layout_of(context, next->operation);
  require(layout->end <= MAX_ARGUMENT_BYTES, "arguments that fit the harness");
  kem_call call = {.operation = next->operation};
  for (size_t i = 0; i < 2; i++) {
    read_exactly(file, inputs[i], next->input_bytes[i]);
    call.input[i] = inputs[i];
    call.input_bytes[i] = next->input_bytes[i];
    call.output[i] = outputs[i];
  }
  uint32_t figures[2] = {0, 0};
  kem_status status = observe(context, &call, figures);
  bool agrees = status == next->status;
  for (size_t i = 0; i < 2; i++) {
    read_exactly(file, expected, layout->output_bytes[i]);
    agrees &= status != KEM_OK || !memcmp(outputs[i], expected, layout->output_bytes[i]);
  }
  printf("%d %u %u %u\n", agrees, context->sizes.stack, figures[0], figures[1]);
}

int main(int count, char **arguments) {
  FILE *file = count == 2 ? fopen(arguments[1], "rb") : NULL;
  require(file, "a file of calls");
  kem_context *context = NULL;
  scheme_row current;
  for (record next; fread(&next, sizeof next, 1, file) == 1;) {
    if (!context || memcmp(&current, &next.row, sizeof current)) {
      free(context);
      current = next.row;
      context = new_context(&current);
    }
    replay(file, context, &next);
  }
  free(context);
  return fclose(file);
}
