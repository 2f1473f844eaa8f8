/* Each buffer starts with a row of parameters, and the arguments follow. Results replace both. */
#include "families/frodo/frodo.h"
#include "api/kem.h"
#include "bytes.h"
#include "families/frodo/frodo_kem.h"
#include "families/frodo/noise.h"
#include "families/frodo/pack.h"
#include "families/frodo/public_matrix.h"
#include "families/frodo/stream_pair.h"
#include "probe/probe.h"

#define HALF_BUFFER (PROBE_BUFFER_BYTES / 2)

static frodo_scheme scheme;
static uint8_t table[sizeof(frodo_table) + 2 * AES_GRID_MAX_WIDTH * AES_GRID_MAX_WIDTH] ALIGNED;

/* Sets the scheme up, and moves the arguments out of the result's way. */
static uint8_t *take_arguments(uint8_t *buffer) {
  frodo_scheme_setup(&scheme, (const uint16_t *)buffer);
  copy_bytes(buffer + HALF_BUFFER, buffer + 2 * KEM_PARAMETER_WORDS, HALF_BUFFER / 2);
  return buffer + HALF_BUFFER;
}

PROBE(sample_every_word) {
  take_arguments(buffer);
  uint16_t *all = (uint16_t *)buffer;
  for (size_t i = 0; i < 65536; i++) {
    all[i] = (uint16_t)i;
  }
  frodo_sample(&scheme.set, all, all, 65536);
  return 0;
}

PROBE(pack) {
  const uint8_t *entries = take_arguments(buffer);
  frodo_pack(buffer, (const uint16_t *)entries, argument, scheme.set.log_q);
  return 0;
}

PROBE(unpack) {
  const uint8_t *bytes = take_arguments(buffer);
  frodo_unpack((uint16_t *)buffer, bytes, argument, scheme.set.log_q);
  return 0;
}

static const frodo_table *table_of(const uint8_t *public_key) {
  frodo_precompute(&scheme, table, public_key);
  return (const frodo_table *)table;
}

/* The arguments are the sums to add to, S, and a public key. `argument` picks the product. */
PROBE(add_product) {
  uint16_t *start = (uint16_t *)take_arguments(buffer), *sums = (uint16_t *)buffer;
  size_t entries = matrix_entries(&scheme.set);
  const uint16_t *s = start + entries;
  const uint8_t *public_key = (const uint8_t *)(s + entries);
  copy_bytes(sums, start, entries * sizeof *sums);
  if (argument == 0) {
    frodo_add_a_times_s(&scheme, sums, public_key, s);
  } else if (argument == 1) {
    frodo_add_s_times_a(&scheme, sums, s, public_key);
  } else if (argument == 2) {
    frodo_add_s_times_b(&scheme.set, sums, s, public_key + SEED_A_BYTES);
  } else if (argument == 3) {
    frodo_add_table_times_s(&scheme, sums, table_of(public_key), s);
  } else {
    frodo_add_s_times_table(&scheme, sums, s, table_of(public_key));
  }
  return 0;
}

/* Tries every message length up to three blocks, so that the suffix falls everywhere in a block. */
PROBE(pair_equals_separate_hashes) {
  enum { SUFFIX = 24, NOISE = 480, PIECE = 40 };
  keccak_mode mode = argument == 128 ? SHAKE128 : SHAKE256;
  uint8_t *noise = buffer + 1024, *expected = buffer + 2048;
  for (size_t length = 0; length <= 3 * keccak_rate(mode); length++) {
    stream_pair pair;
    stream_pair_start(&pair, mode, buffer + length, 33, buffer);
    for (size_t done = 0; done < NOISE; done += PIECE) {
      stream_pair_squeeze(&pair, noise + done, PIECE, buffer + smaller(length, done));
    }
    stream_pair_finish(&pair, noise + NOISE, 32, buffer + length, buffer + length, SUFFIX);
    keccak_hash(mode, expected, NOISE, buffer + length, 33);
    keccak_hash(mode, expected + NOISE, 32, buffer, length + SUFFIX);
    CHECK(!bytes_differ(noise, expected, NOISE + 32));
  }
  return 0;
}

#define PAINTED_BYTES (160 * 1024)
#define PAINT 0xa5
#define FRODO_INDEX 3 /* `Construction.Frodo` */

static NOINLINE uintptr_t paint_stack(void) {
  volatile uint8_t region[PAINTED_BYTES];
  for (size_t i = 0; i < PAINTED_BYTES; i++) {
    region[i] = PAINT;
  }
  uintptr_t bottom = (uintptr_t)region;
  __asm__ volatile("" : "+r"(bottom));
  return bottom;
}

/* Runs the operations directly, since `kem_run` would wipe the evidence. Any bytes will do. */
static NOINLINE void run_operations(const kem_construction *kem, const void *scheme_memory,
                                    uint8_t *io) {
  uint8_t *a = io, *b = io + 65536, *c = b + 65536, *d = c + 65536;
  kem->generate(scheme_memory, a, b, c);
  kem->prepare_public(scheme_memory, c, a);
  kem->export_secret(scheme_memory, d, b);
  kem->prepare_secret(scheme_memory, b, d);
  kem->encapsulate(scheme_memory, d, c, a, b);
  kem->encapsulate_prepared(scheme_memory, d, c, a, b);
  kem->decapsulate(scheme_memory, c, d, b);
  if (kem->precompute) {
    kem->precompute(scheme_memory, table, a);
  }
  if (kem->generate_precomputed) {
    kem->generate_precomputed(scheme_memory, a, b, c, table);
  }
  if (kem->encapsulate_precomputed) {
    kem->encapsulate_precomputed(scheme_memory, d, c, a, b, table);
  }
  if (kem->decapsulate_precomputed) {
    kem->decapsulate_precomputed(scheme_memory, c, d, b, table);
  }
  __asm__ volatile(""); /* keeps this frame under the last call, as `kem_run`'s would be */
}

/* Gives the stack used, its stated bound, the I/O region and the context, in bytes. */
PROBE(measure_memory) {
  kem_context *context = (kem_context *)(buffer + HALF_BUFFER / 2);
  wipe_bytes(context, kem_context_bytes(argument));
  copy_bytes(context->parameters, buffer, sizeof context->parameters);
  kem_setup(context, argument);
  uint32_t io_bytes = 0;
  for (size_t i = 0; i < KEM_OPERATIONS; i++) {
    io_bytes = context->layouts[i].end > io_bytes ? context->layouts[i].end : io_bytes;
  }

  const volatile uint8_t *stack = (const volatile uint8_t *)paint_stack();
  run_operations(argument == FRODO_INDEX ? &frodo_construction : &frodo_kem_construction,
                 context->scheme, buffer + HALF_BUFFER);
  size_t untouched = 0;
  while (stack[untouched] == PAINT) {
    untouched++;
  }
  const uint32_t results[] = {PAINTED_BYTES - untouched, context->sizes.stack, io_bytes,
                              kem_context_bytes(argument)};
  copy_bytes(buffer, results, sizeof results);
  return 0;
}
