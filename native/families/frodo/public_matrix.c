#include "public_matrix.h"
#include "bytes.h"
#include "multiply.h"
#include "pack.h"

_Static_assert(AES_GRID_ROWS == NBAR, "A strip has 8 rows.");

typedef struct {
  const frodo_parameters *set;
  uint8_t row_and_seed[2 + SEED_A_BYTES];
  aes_grid grid;
} generator;

static void start(generator *a, const frodo_scheme *scheme, const uint8_t *seed_a) {
  uint8_t *seed = a->row_and_seed + 2;
  __builtin_memcpy(seed, seed_a, SEED_A_BYTES);
  declassify(seed, SEED_A_BYTES); /* sent in the public key */
  a->set = &scheme->set;
  a->row_and_seed[0] = a->row_and_seed[1] = 0;
  if (!a->set->a_from_shake) {
    aes_grid_start_vartime(&a->grid, &scheme->aes, seed, a->set->n);
  }
}

/* Row i is SHAKE128 of i and the seed. */
static NOINLINE void shake_rows(const generator *a, uint16_t *rows, size_t first_row) {
  const keccak_series series = {.mode = SHAKE128,
                                .input = a->row_and_seed,
                                .input_length = sizeof a->row_and_seed,
                                .output_length = a->set->n * sizeof *rows,
                                .stride = a->set->n * sizeof *rows};
  uint16_t numbers[NBAR];
  for (size_t i = 0; i < NBAR; i++) {
    numbers[i] = (uint16_t)(first_row + i);
  }
  keccak_batch batch;
  keccak_batch_start(&batch);
  keccak_submit_series(&batch, &series, (uint8_t *)rows, numbers, NBAR);
  keccak_finish(&batch);
}

static void make_strip(const generator *a, uint16_t *strip, size_t first_row) {
  if (a->set->a_from_shake) {
    shake_rows(a, strip, first_row);
  } else {
    aes_grid_rows_vartime(&a->grid, strip, a->set->n, first_row);
  }
}

NOINLINE void frodo_precompute(const void *context, void *memory, const uint8_t *public_key) {
  const frodo_scheme *scheme = context;
  frodo_table *table = memory;
  size_t n = scheme->set.n;
  generator a;
  start(&a, scheme, public_key);
  copy_bytes(table->seed_a, public_key, SEED_A_BYTES);
  for (size_t row = 0; row < n; row += NBAR) {
    make_strip(&a, table->entries + row * n, row);
  }
}

NOINLINE void frodo_add_a_times_s(const frodo_scheme *scheme, uint16_t *b,
                                  const uint8_t seed_a[SEED_A_BYTES],
                                  const uint16_t *s_transposed) {
  size_t n = scheme->set.n;
  uint16_t *strip = STACK_ENTRIES(NBAR * n);
  generator a;
  start(&a, scheme, seed_a);
  for (size_t row = 0; row < n; row += NBAR) {
    make_strip(&a, strip, row);
    frodo_add_dot_products(b + row * NBAR, strip, n, s_transposed, n);
  }
}

void frodo_add_table_times_s(const frodo_scheme *scheme, uint16_t *b, const frodo_table *a,
                             const uint16_t *s_transposed) {
  for (size_t n = scheme->set.n, row = 0; row < n; row += NBAR) {
    frodo_add_dot_products(b + row * NBAR, a->entries + row * n, n, s_transposed, n);
  }
}

NOINLINE void frodo_add_s_times_a(const frodo_scheme *scheme, uint16_t *b, const uint16_t *s,
                                  const uint8_t seed_a[SEED_A_BYTES]) {
  size_t n = scheme->set.n;
  uint16_t *strip = STACK_ENTRIES(NBAR * n);
  generator a;
  start(&a, scheme, seed_a);
  for (size_t row = 0; row < n; row += NBAR) {
    make_strip(&a, strip, row);
    frodo_add_combinations(b, s + row, strip, n, n);
  }
}

void frodo_add_s_times_table(const frodo_scheme *scheme, uint16_t *b, const uint16_t *s,
                             const frodo_table *a) {
  for (size_t n = scheme->set.n, row = 0; row < n; row += NBAR) {
    frodo_add_combinations(b, s + row, a->entries + row * n, n, n);
  }
}

NOINLINE void frodo_add_s_times_b(const frodo_parameters *set, uint16_t square[SQUARE_ENTRIES],
                                  const uint16_t *s, const uint8_t *packed_b) {
  uint16_t *b_transposed = STACK_ENTRIES(matrix_entries(set));
  for (size_t row = 0; row < set->n; row += TRANSPOSED_ROWS) {
    uint16_t rows[TRANSPOSED_ROWS * NBAR];
    frodo_unpack(rows, packed_b + row * set->log_q, TRANSPOSED_ROWS * NBAR, set->log_q);
    frodo_rows_to_columns(b_transposed + row, set->n, rows);
  }
  frodo_add_dot_products(square, s, set->n, b_transposed, set->n);
}
