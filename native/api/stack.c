#include "stack.h"
#include "bytes.h"
#include "simd/simd.h"

NOINLINE void wipe_stack(size_t length) {
  length = (length + 127) & ~(size_t)127;
  wipe_bytes(__builtin_alloca(length), length);
  vec_wipe_registers();
}
