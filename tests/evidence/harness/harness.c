#include "harness.h"

kem_context *new_context(const scheme_row *row) {
  size_t length = kem_context_bytes(row->construction);
  require(length, "a construction that this build holds");
  kem_context *context;
  require(posix_memalign((void **)&context, 32, length) == 0, "enough memory");
  memset(context, 0, length);
  memcpy(context->parameters, row->parameters, sizeof row->parameters);
  kem_setup(context, row->construction);
  return context;
}
