#include "ring.h"

#define COLUMN_BITS 4
#define INT16_LIMIT 32767

static uint32_t log2_of(uint32_t power_of_two) {
  return (uint32_t)__builtin_ctz(power_of_two);
}

/* The order of the roots omega of the first split. */
static uint32_t part_order(const ring *r) {
  return r->parts == 1 ? 2 : 2 * (r->parts + 1);
}

/* After `level` halvings, remainder `index` is modulo X^size - root^e. This returns e. */
static NOINLINE uint32_t exponent_at(const ring *r, uint32_t level, uint32_t index) {
  uint32_t part = index >> level;
  uint32_t unit = 2 * part + (2 * part < r->parts ? 1 : 3); /* 1; 1, 5; or 1, 3, 7, 9 */
  return (unit + part_order(r) * reverse_bits(index, level)) << (r->layers - level);
}

uint32_t ring_gamma(const ring *r, uint32_t index) {
  return field_power(&r->field, r->root, exponent_at(r, r->layers, index));
}

static uint32_t block_in_column(const ring *r, uint32_t column) {
  return r->natural_order ? reverse_bits(column, COLUMN_BITS) : column;
}

static NOINLINE uint16_t row_offset(const ring *r, uint32_t row) {
  uint32_t place = r->natural_order ? reverse_bits(row, log2_of(r->n) - COLUMN_BITS) : row;
  return (uint16_t)(RING_COLUMNS * place);
}

static void plan_transposition(ring *r) {
  uint32_t rows = r->n / RING_COLUMNS, tile = 0;
  for (uint32_t i = 0; i < 8; i++) {
    r->blocks.vector[i] = (uint16_t)(block_in_column(r, i) * rows);
    r->columns.vector[i] = row_offset(r, i);
  }
  for (uint32_t row = 0; row < rows; row += 8) {
    for (uint32_t column = 0; column < RING_COLUMNS; column += LANES16, tile++) {
      r->blocks.tile[tile] = (uint16_t)(block_in_column(r, column) * rows + row);
      r->columns.tile[tile] = (uint16_t)(row_offset(r, row) + column);
    }
  }
  r->half_step = block_in_column(r, 8) * rows * sizeof(int16_t);
}

/* Fills one lane of a group's twiddles, for the remainder `index` at `level` and its two halves. */
static NOINLINE void set_twiddles(ring *r, const ntt_pass *pass, uint32_t group, size_t lane,
                                  uint32_t level, uint32_t index) {
  const field *f = &r->field;
  twiddle *forward = &r->forward[group].outer, *inverse = &r->inverse[group].outer;
  uint32_t order = part_order(r) << r->layers;
  for (uint32_t i = 0; i < (pass->near ? 3u : 1u); i++) {
    uint32_t exponent =
        (i ? exponent_at(r, level + 1, 2 * index + i - 1) : exponent_at(r, level, index)) / 2;
    uint32_t undo = field_power(f, r->root, order - exponent);
    if (i == 0 && level == 0) {
      undo = field_mul(f, undo, field_invert(f, 1u << r->layers));
    }
    twiddle_set_lane(forward + i, lane, f, field_power(f, r->root, exponent));
    twiddle_set_lane(inverse + i, lane, f, undo);
  }
}

/* A pass before the transposition: each group is one remainder, whose twiddles fill every lane. */
static void plan_block_pass(ring *r, ntt_pass *pass, uint32_t level, uint32_t depth) {
  uint32_t size = r->n >> (log2_of(r->parts) + level), run = size >> depth;
  pass->groups = (uint16_t)(r->parts << level);
  pass->far = (uint16_t)(size / 2);
  pass->near = (uint16_t)(depth == 2 ? size / 4 : 0);
  pass->items = (uint16_t)((run + LANES16 - 1) / LANES16);
  /* Only n = 640 on 16 lanes has a ragged run: three vectors overlap to cover its 40 entries. */
  pass->item_stride = (uint16_t)(run % LANES16 ? (run - LANES16) / 2 : LANES16);
  for (uint32_t index = 0; index < pass->groups; index++) {
    r->group_offset[pass->first_group + index] = (uint16_t)(index * size);
    for (size_t lane = 0; lane < LANES16; lane++) {
      set_twiddles(r, pass, pass->first_group + index, lane, level, index);
    }
  }
}

/* A pass after it: each lane belongs to another block, which has been halved `done` times. */
static void plan_column_pass(ring *r, ntt_pass *pass, uint32_t level, uint32_t depth,
                             uint32_t done) {
  uint32_t rows = r->n / RING_COLUMNS >> done, group = pass->first_group;
  pass->groups = (uint16_t)(RING_ROW_VECTORS << done);
  pass->far = row_offset(r, rows / 2);
  pass->near = depth == 2 ? row_offset(r, rows / 4) : 0;
  pass->items = (uint16_t)(rows >> depth);
  pass->item_stride = r->natural_order ? (uint16_t)(pass->far << depth) : RING_COLUMNS;
  for (uint32_t piece = 0; piece < 1u << done; piece++) {
    for (uint32_t column = 0; column < RING_COLUMNS; column += LANES16, group++) {
      r->group_offset[group] = (uint16_t)(row_offset(r, piece * rows) + column);
      for (uint32_t lane = 0; lane < LANES16; lane++) {
        set_twiddles(r, pass, group, lane, level,
                     (block_in_column(r, column + lane) << done) + piece);
      }
    }
  }
}

static void plan_passes(ring *r) {
  uint32_t block_layers = COLUMN_BITS - log2_of(r->parts), groups = 0;
  for (uint32_t level = 0; level < r->layers;) {
    ntt_pass *pass = &r->pass[r->passes++];
    /* An odd layer goes first, where its pass needs the fewest twiddles. */
    uint32_t depth = 2 - ((level < block_layers ? block_layers : r->layers) - level) % 2;
    pass->first_group = (uint16_t)groups;
    if (level < block_layers) {
      plan_block_pass(r, pass, level, depth);
      r->block_passes++;
    } else {
      plan_column_pass(r, pass, level, depth, level - block_layers);
    }
    groups += pass->groups;
    level += depth;
  }
}

/* A forward butterfly adds a product to a value, so sizes grow by up to q in each layer. */
static int32_t forward_bound(const field *f, const ntt_pass *pass, int32_t bound) {
  bound = (pass->forward_reduces ? reduce_bound(f, bound) : bound) + twiddle_bound(f, bound);
  return pass->near ? bound + twiddle_bound(f, bound) : bound;
}

/* Reduces only where the worst case would leave 16 bits. Both transforms start within q. */
static void schedule_forward(ring *r) {
  int32_t bound = (int32_t)r->field.q;
  for (ntt_pass *pass = r->pass; pass < r->pass + r->passes; pass++) {
    pass->forward_reduces = forward_bound(&r->field, pass, bound) > INT16_LIMIT;
    bound = forward_bound(&r->field, pass, bound);
    ASSERT(bound <= INT16_LIMIT);
    pass->forward_bound = (uint16_t)bound;
  }
}

/* An inverse butterfly doubles sizes, so sums are reduced if the next layer could not add them. */
static int32_t inverse_bound(const field *f, bool *reduces, int32_t bound) {
  ASSERT(2 * bound <= INT16_LIMIT);
  *reduces |= 4 * bound > INT16_LIMIT;
  int32_t product = twiddle_bound(f, 2 * bound);
  return *reduces || product > 2 * bound ? product : 2 * bound;
}

static void schedule_inverse(ring *r) {
  int32_t bound = (int32_t)r->field.q;
  r->pass[0].inverse_reduces_outer = true; /* by the product with 2^-layers */
  for (uint32_t i = r->passes; i-- > 0;) {
    ntt_pass *pass = &r->pass[i];
    if (pass->near) {
      bound = inverse_bound(&r->field, &pass->inverse_reduces_inner, bound);
    }
    bound = inverse_bound(&r->field, &pass->inverse_reduces_outer, bound);
    pass->inverse_bound = (uint16_t)bound;
  }
}

/*
 * The order is 2^k times 1, 3 or 5, so two powers show whether an element has exactly that order.
 */
static uint32_t least_root(const ring *r) {
  const field *f = &r->field;
  uint32_t order = part_order(r) << r->layers;
  for (uint32_t root = 2;; root++) {
    if (field_power(f, root, order / 2) == f->q - 1 &&
        (r->parts == 1 || field_power(f, root, 2u << r->layers) != 1)) {
      return root;
    }
  }
}

static NOINLINE void plan(ring *r, uint32_t n, uint32_t q, uint32_t parts) {
  field_setup(&r->field, q);
  modulus_setup(&r->mod, &r->field);
  r->n = n;
  r->parts = parts;
  uint32_t part_size = n >> log2_of(parts);
  /* Halve for as long as the size is even and Z_q has the root of unity. */
  r->layers = (uint32_t)smaller(log2_of(part_size), log2_of(q - 1) - 1);
  r->m = part_size >> r->layers;
  if (!r->root) {
    r->root = least_root(r);
  }
  twiddle_set(&r->one, &r->field, 1);
  twiddle_set(&r->inverse_scale, &r->field, field_invert(&r->field, 1u << r->layers));
  plan_transposition(r);
  plan_passes(r);
  schedule_forward(r);
  schedule_inverse(r);
}

void ring_setup(ring *r, uint32_t n, uint32_t q) {
  plan(r, n, q, 1);
}

void ring_setup_natural(ring *r, uint32_t n, uint32_t q, uint32_t root) {
  r->natural_order = true;
  r->root = root;
  plan(r, n, q, 1);
}

/* With Y = X^(n / parts), splitting evaluates at each Y = omega, and joining interpolates. */
static void plan_first_split(ring *r) {
  const field *f = &r->field;
  uint32_t parts = r->parts, omega[RING_MAX_PARTS];
  for (uint32_t c = 0; c < parts; c++) {
    omega[c] = field_power(f, r->root, exponent_at(r, 0, c));
  }
  for (uint32_t c = 0; c < parts; c++) {
    /* f is Y^parts - Y^(parts - 1) + ... + 1. Divided by Y - omega, it is 0 at the other roots. */
    uint32_t quotient[RING_MAX_PARTS], carry = 0, at_omega = 0;
    for (uint32_t k = parts; k-- > 0;) {
      carry = field_mul(f, 1, field_mul(f, carry, omega[c]) + (k % 2 ? 1 : f->q - 1));
      at_omega = field_mul(f, 1, field_mul(f, at_omega, omega[c]) + carry);
      quotient[k] = carry;
    }
    for (uint32_t k = 0; k < parts; k++) {
      twiddle_set(&r->split[c * parts + k], f, field_power(f, omega[c], k));
      twiddle_set(&r->join[k * parts + c], f, field_mul(f, quotient[k], field_invert(f, at_omega)));
    }
  }
}

void ring_setup_cyclotomic(ring *r, uint32_t n, uint32_t q) {
  plan(r, n, q, n == 640 ? 4 : n == 768 ? 2 : 1);
  if (r->parts > 1) {
    plan_first_split(r);
  }
}
