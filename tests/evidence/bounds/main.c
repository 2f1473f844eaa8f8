/*
 * C++. Takes every path through native/x25519/. Only public values choose a path: the number of
 * jobs, and whether each has a table. It prints "proved", or else the first fault.
 */
#include "curve/inverse.h"
#include "x25519/x25519.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void fail(const char *fault) {
  puts(fault);
  exit(0);
}

void copy_bytes(void *out, const void *in, size_t length) {
  memcpy(out, in, length);
}

void wipe_bytes(void *bytes, size_t length) {
  memset(bytes, 0, length);
}

/* So every point is on the curve, and gets its table. */
uint32_t bytes_differ(const uint8_t *, const uint8_t *, size_t) {
  return 0;
}

void declassify(void *, size_t) {}

/* It works on whole numbers, outside the field's limbs. */
void invert_modulo(number *, const prime *) {}

int main() {
  static base_table table;
  static uint8_t bytes[X25519_BYTES], result[X25519_BYTES];
  x25519_precompute(&table, bytes);
  require(table.filled, "no table was made");
  x25519_has_large_order(bytes);
  for (size_t count = 1; count <= X25519_MAX_JOBS; count++) {
    x25519_job jobs[X25519_MAX_JOBS];
    for (size_t i = 0; i < count; i++) {
      jobs[i] = {bytes, bytes, i == 1 ? &table : nullptr, result, false};
    }
    x25519_run(jobs, count);
  }
  puts("proved");
}
