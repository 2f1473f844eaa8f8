/*
 * The work that no implementation can avoid. `setup` leaves a `workspace` in the buffer, and every
 * other probe takes that as its input and repeats one unit of work `argument` times.
 */
#include "../../tests/kernels/probe/probe.h"
#include "families/frodo/multiply.h"
#include "families/frodo/public_matrix.h"
#include "hash/chacha20.h"
#include "hash/keccak_batch.h"
#include "x25519/x25519.h"

#define MATRIX_ENTRIES (NBAR * 2 * AES_GRID_MAX_WIDTH)

typedef struct {
  frodo_parameters set; /* only n, from the caller */
  aes_engine aes;
  base_table base;
  words state[25];
  uint8_t key[32] ALIGNED, point[X25519_BYTES] ALIGNED, out[4096] ALIGNED;
  uint16_t strip[MATRIX_ENTRIES] ALIGNED, secret[MATRIX_ENTRIES] ALIGNED;
  uint16_t sums[MATRIX_ENTRIES] ALIGNED;
} workspace;

#define UNIT(name, ...)                                                                            \
  PROBE(name) {                                                                                    \
    workspace *w = (workspace *)buffer;                                                            \
    for (uint32_t i = 0; i < argument; i++) {                                                      \
      __VA_ARGS__                                                                                  \
    }                                                                                              \
    return 0;                                                                                      \
  }

PROBE(setup) {
  workspace *w = (workspace *)buffer;
  aes_engine_setup(&w->aes);
  base_table_fill(&w->base);
  return sizeof *w;
}

PROBE(lane_count) {
  return WORD_LANES;
}

UNIT(keccak_one, { keccak_permute((uint64_t *)w->state); })

UNIT(keccak_lanes, { keccak_permute_lanes(w->state); })

UNIT(chacha20_4096, { chacha20_stream(w->out, sizeof w->out, w->key, i); })

/* Both sides of an exchange: two fixed-base multiplications and two ladders. */
UNIT(x25519_exchange, {
  uint8_t *shared = w->out + X25519_BYTES;
  x25519_job jobs[4] = {
      {.scalar = w->key, .table = &w->base, .result = w->point},
      {.scalar = w->key, .table = &w->base, .result = w->out},
      {.scalar = w->key, .point = w->point, .result = shared},
      {.scalar = w->key, .point = w->out, .result = shared},
  };
  x25519_run(jobs, 1);
  x25519_run(jobs + 1, 2);
  x25519_run(jobs + 3, 1);
})

/* The rest are for one strip, 8 rows of the public matrix. */
PROBE(aes_strip) {
  workspace *w = (workspace *)buffer;
  aes_grid grid;
  aes_grid_start_vartime(&grid, &w->aes, w->key, w->set.n);
  for (uint32_t i = 0; i < argument; i++) {
    aes_grid_rows_vartime(&grid, w->strip, w->set.n, i * NBAR % 512);
  }
  return 0;
}

UNIT(strip_times_secret,
     { frodo_add_dot_products(w->sums, w->strip, w->set.n, w->secret, w->set.n); })

UNIT(secret_times_strip,
     { frodo_add_combinations(w->sums, w->secret, w->strip, w->set.n, w->set.n); })
