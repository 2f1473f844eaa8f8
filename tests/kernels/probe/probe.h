/* For the C files of tests and benchmarks, which scripts/lib/probe.ts runs on any backend. */
#ifndef LATTICE_PROBE_H
#define LATTICE_PROBE_H

#include "common.h"

#define PROBE_BUFFER_BYTES (1 << 20)

#ifdef __wasm__
#define PROBE_EXPORT(name) __attribute__((export_name(#name)))
#else
#define PROBE_EXPORT(name) __attribute__((visibility("default")))
#endif

/* Defines a function of a 32-byte aligned `buffer`, for input and output, and a number. */
#define PROBE(name)                                                                                \
  PROBE_EXPORT(name) int name(uint8_t *buffer, uint32_t argument);                                 \
  int name(__attribute__((unused)) uint8_t *buffer, __attribute__((unused)) uint32_t argument)

/* A test returns 0, or the line of the first check that fails. */
#define CHECK(condition)                                                                           \
  do {                                                                                             \
    if (!(condition)) {                                                                            \
      return __LINE__;                                                                             \
    }                                                                                              \
  } while (0)

/* A seeded generator for test inputs (xorshift64*). The seed must not be 0. */
INLINE uint32_t next_random(uint64_t *seed) {
  *seed ^= *seed >> 12;
  *seed ^= *seed << 25;
  *seed ^= *seed >> 27;
  return (uint32_t)(*seed * 0x2545f4914f6cdd1d >> 32);
}

#endif
