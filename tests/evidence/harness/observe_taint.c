/*
 * Tells valgrind that secret inputs are undefined, so that it reports each branch and address that
 * depends on one. The figures are the number of reports, and whether the taint reached an output.
 */
#include "bytes.h"
#include "replay.h"
#include <valgrind/memcheck.h>

/* A prepared secret key is tainted whole, its copy of the public key too. */
static const bool is_secret[HASH_OPERATION + 1][2] = {
    [KEM_GENERATE] = {true, false},
    [KEM_PREPARE_SECRET] = {true, false},
    [KEM_EXPORT_SECRET] = {true, false},
    [KEM_ENCAPSULATE] = {false, true},
    [KEM_ENCAPSULATE_PREPARED] = {false, true},
    [KEM_DECAPSULATE] = {false, true},
    [HASH_OPERATION] = {true, false},
};

void declassify(void *bytes, size_t length) {
  VALGRIND_MAKE_MEM_DEFINED(bytes, length);
}

static bool is_tainted(const uint8_t *bytes, size_t length) {
  static uint8_t undefined_bits[MAX_ARGUMENT_BYTES];
  require(VALGRIND_GET_VBITS(bytes, undefined_bits, length) == 1, "to run under valgrind");
  uint8_t any = 0;
  for (size_t i = 0; i < length; i++) {
    any |= undefined_bits[i];
  }
  return any;
}

kem_status observe(kem_context *context, const kem_call *call, uint32_t figures[2]) {
  static uint8_t io[MAX_ARGUMENT_BYTES] ALIGNED;
  const kem_layout *layout = layout_of(context, call->operation);
  write_inputs(io, layout, call);
  for (size_t i = 0; i < 2; i++) {
    if (is_secret[call->operation][i]) {
      VALGRIND_MAKE_MEM_UNDEFINED(io + layout->input[i], call->input_bytes[i]);
    }
  }
  uint32_t earlier_reports = VALGRIND_COUNT_ERRORS;
  kem_status status = run_operation(context, io, call);
  (void)VALGRIND_CHECK_VALUE_IS_DEFINED(status);
  figures[0] = VALGRIND_COUNT_ERRORS - earlier_reports;
  figures[1] = is_tainted(io + layout->output[0], layout->output_bytes[0]) ||
               is_tainted(io + layout->output[1], layout->output_bytes[1]);
  VALGRIND_MAKE_MEM_DEFINED(io, layout->end);
  read_outputs(io, layout, call);
  return status;
}
