/*
 * Runs one probe natively: `program <name> <argument> <output length>`. Standard input fills the
 * buffer. Standard output gets the result and the nanoseconds taken, 8 bytes each, then the buffer.
 */
#define _GNU_SOURCE
#include "probe.h"
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static uint8_t buffer[PROBE_BUFFER_BYTES] ALIGNED;

static int64_t now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000 + time.tv_nsec;
}

int main(int argc, char **argv);

int main(int argc, char **argv) {
  int (*probe)(uint8_t *, uint32_t) = argc == 4 ? dlsym(RTLD_DEFAULT, argv[1]) : NULL;
  if (!probe || (fread(buffer, 1, sizeof buffer, stdin) == 0 && ferror(stdin))) {
    fputs("No such probe, or its input could not be read.\n", stderr);
    return 1;
  }
  uint32_t argument = (uint32_t)strtoul(argv[2], NULL, 10);
  int64_t start = now();
  int64_t report[2];
  report[0] = probe(buffer, argument);
  report[1] = now() - start;
  fwrite(report, sizeof report, 1, stdout);
  fwrite(buffer, 1, smaller(strtoul(argv[3], NULL, 10), sizeof buffer), stdout);
  return 0;
}
