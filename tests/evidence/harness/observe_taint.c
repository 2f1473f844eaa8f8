/*
 * Tells valgrind that secret inputs are undefined, so that it reports each branch and address that
 * depends on one. It reports how many there were, and whether the taint reached an output.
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
    [KEM_EXPORT_PUBLIC] = {true, false},
    [KEM_GENERATE_PRECOMPUTED] = {true, false},
    [KEM_ENCAPSULATE_PRECOMPUTED] = {false, true},
    [KEM_DECAPSULATE_PRECOMPUTED] = {false, true},
    [HASH_OPERATION] = {true, false},
};

void declassify(void *bytes, size_t length) {
  (void)VALGRIND_MAKE_MEM_DEFINED(bytes, length);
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

kem_status observe(kem_instance kem, const kem_call *call, bool is_first) {
  (void)is_first;
  const kem_layout layout = layout_of(kem, call);
  write_inputs(kem, call);
  for (size_t i = 0; i < 2; i++) {
    if (is_secret[call->operation][i]) {
      (void)VALGRIND_MAKE_MEM_UNDEFINED(io + layout.input[i], call->input_bytes[i]);
    }
  }
  uint32_t earlier_reports = VALGRIND_COUNT_ERRORS;
  kem_status status = run_operation(kem, io, call);
  (void)VALGRIND_CHECK_VALUE_IS_DEFINED(status);
  report("reports", VALGRIND_COUNT_ERRORS - earlier_reports);
  report("tainted", is_tainted(io + layout.output[0], call->output_bytes[0]) ||
                        is_tainted(io + layout.output[1], call->output_bytes[1]));
  (void)VALGRIND_MAKE_MEM_DEFINED(io, layout.end);
  read_outputs(kem, call);
  return status;
}
