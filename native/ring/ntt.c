#include "ntt.h"

/* Where a vector has one half, the two directions differ only in their tables, and share code. */
#if VEC_HALVES == 1
static NOINLINE
#else
INLINE
#endif
    void transpose(const ring *r, int16_t *restrict out, const tile_offsets *out_at,
                   size_t out_step, const int16_t *restrict in, const tile_offsets *in_at,
                   size_t in_step) {
  for (size_t tile = 0; tile < r->n / (8 * LANES16); tile++) {
    const int16_t *from = in + in_at->tile[tile];
    int16_t *to = out + out_at->tile[tile];
    vec v[8];
    UNROLL
    for (size_t i = 0; i < 8; i++) {
      v[i] = vec_load_halves(from + in_at->vector[i], in_step);
    }
    vec_transpose16(v);
    UNROLL
    for (size_t i = 0; i < 8; i++) {
      vec_store_halves(to + out_at->vector[i], out_step, v[i]);
    }
  }
}

NOINLINE void blocks_to_columns(const ring *r, int16_t *restrict out, const int16_t *restrict in) {
  transpose(r, out, &r->columns, 16, in, &r->blocks, r->half_step);
}

NOINLINE void columns_to_blocks(const ring *r, int16_t *restrict out, const int16_t *restrict in) {
  transpose(r, out, &r->blocks, r->half_step, in, &r->columns, 16);
}

/* (a, b) becomes (a + w * b, a - w * b). */
INLINE void butterfly(vec *a, vec *b, twiddle w, modulus mod) {
  vec product = mul_twiddle(*b, w, mod);
  *b = vec_sub16(*a, product);
  *a = vec_add16(*a, product);
}

/* (a, b) becomes (a + b, w * (a - b)). */
INLINE void inverse_butterfly(vec *a, vec *b, twiddle w, modulus mod) {
  vec difference = vec_sub16(*a, *b);
  *a = vec_add16(*a, *b);
  *b = mul_twiddle(difference, w, mod);
}

typedef enum { FORWARD, INVERSE } direction;

/*
 * The body of all four kinds of pass. `way` and `count`, the vectors in a butterfly, are constants.
 */
INLINE void run_pass(const ring *r, const ntt_pass *plan, int16_t *out, const int16_t *in,
                     direction way, size_t count) {
  const ntt_pass pass = *plan;
  const modulus mod = r->mod;
  const twiddle *sum_factor = plan == r->pass ? &r->inverse_scale : &r->one;
  const size_t at[4] = {0, pass.far, pass.near, (size_t)pass.far + pass.near};

  for (size_t group = pass.first_group; group < pass.first_group + pass.groups; group++) {
    const ntt_twiddles *w = (way == FORWARD ? r->forward : r->inverse) + group;
    size_t offset = r->group_offset[group];
    for (size_t item = pass.items; item > 0; item--, offset += pass.item_stride) {
      vec x[4];
      UNROLL
      for (size_t i = 0; i < count; i++) {
        x[i] = vec_load(in + offset + at[i]);
      }

      if (way == INVERSE && count == 4) {
        inverse_butterfly(&x[0], &x[2], w->inner[0], mod);
        inverse_butterfly(&x[1], &x[3], w->inner[1], mod);
        if (pass.inverse_reduces_inner) {
          x[0] = reduce(x[0], mod);
          x[1] = reduce(x[1], mod);
        }
      }
      UNROLL
      for (size_t i = 0; i < count; i += 2) {
        if (way == FORWARD) {
          x[i] = pass.forward_reduces ? reduce(x[i], mod) : x[i];
          butterfly(&x[i], &x[i + 1], w->outer, mod);
        } else {
          inverse_butterfly(&x[i], &x[i + 1], w->outer, mod);
          x[i] = pass.inverse_reduces_outer ? mul_twiddle(x[i], *sum_factor, mod) : x[i];
        }
      }
      if (way == FORWARD && count == 4) {
        butterfly(&x[0], &x[2], w->inner[0], mod);
        butterfly(&x[1], &x[3], w->inner[1], mod);
      }

      UNROLL
      for (size_t i = 0; i < count; i++) {
        vec_store(out + offset + at[i], x[i]);
      }
    }
  }
}

static NOINLINE void forward_pass(const ring *r, const ntt_pass *pass, int16_t *out,
                                  const int16_t *in) {
  if (pass->near) {
    run_pass(r, pass, out, in, FORWARD, 4);
  } else {
    run_pass(r, pass, out, in, FORWARD, 2);
  }
  ASSERT(poly_within(r, out, pass->forward_bound));
}

static NOINLINE void inverse_pass(const ring *r, const ntt_pass *pass, int16_t *out,
                                  const int16_t *in) {
  if (pass->near) {
    run_pass(r, pass, out, in, INVERSE, 4);
  } else {
    run_pass(r, pass, out, in, INVERSE, 2);
  }
  ASSERT(poly_within(r, out, pass->inverse_bound));
}

/* Multiplies the polynomial's parts by a square matrix. Within q in size, before and after. */
static NOINLINE void mix_parts(const ring *r, int16_t *poly, const twiddle *matrix) {
  const modulus mod = r->mod;
  size_t parts = r->parts, size = r->n >> (parts / 2); /* 2 or 4 parts */
  for (size_t i = 0; i < size; i += LANES16) {
    vec x[RING_MAX_PARTS];
    for (size_t k = 0; k < parts; k++) {
      x[k] = vec_load(poly + k * size + i);
    }
    for (size_t c = 0; c < parts; c++) {
      vec sum = vec_zero(); /* four products fit, since n = 640 has q <= 9601 */
      for (size_t k = 0; k < parts; k++) {
        sum = vec_add16(sum, mul_twiddle(x[k], matrix[c * parts + k], mod));
      }
      vec_store(poly + c * size + i, reduce(sum, mod));
    }
  }
}

/* Every layer, from coefficients in `in` to column order in `out`. `blocks` is scratch. */
static NOINLINE void forward_layers(const ring *r, int16_t *out, const int16_t *in,
                                    int16_t *blocks) {
  ASSERT(poly_within(r, in, r->field.q));
  /* The first pass is out of place, which lets its vectors overlap where n = 640 needs it. */
  for (size_t i = 0; i < r->block_passes; i++, in = blocks) {
    forward_pass(r, &r->pass[i], blocks, in);
  }
  blocks_to_columns(r, out, blocks);
  for (size_t i = r->block_passes; i < r->passes; i++) {
    forward_pass(r, &r->pass[i], out, out);
  }
}

static NOINLINE void inverse_layers(const ring *r, int16_t *out, int16_t *in, int16_t *blocks) {
  ASSERT(poly_within(r, in, r->field.q));
  for (size_t i = r->passes; i-- > r->block_passes;) {
    inverse_pass(r, &r->pass[i], in, in);
  }
  columns_to_blocks(r, blocks, in);
  for (size_t i = r->block_passes; i-- > 0;) {
    inverse_pass(r, &r->pass[i], i ? blocks : out, blocks);
  }
}

static NOINLINE void forward(const ring *r, int16_t *poly, bool bit_reversed) {
  int16_t *blocks = NEW_POLY(r);
  if (r->parts > 1) {
    mix_parts(r, poly, r->split);
  }
  if (bit_reversed) {
    /* With rows and columns both numbered in reverse, a transposition reverses every index. */
    columns_to_blocks(r, blocks, poly);
  }
  forward_layers(r, poly, bit_reversed ? blocks : poly, blocks);
}

void ntt_forward(const ring *r, int16_t *poly) {
  forward(r, poly, false);
}

void ntt_forward_noise(const ring *r, int16_t *poly) {
  forward(r, poly, r->natural_order);
}

NOINLINE void ntt_inverse(const ring *r, int16_t *poly) {
  inverse_layers(r, poly, poly, NEW_POLY(r));
  if (r->parts > 1) {
    mix_parts(r, poly, r->join);
  }
}

NOINLINE void ntt_forward_fips(const ring *r, int16_t poly[FIPS_N]) {
  int16_t columns[FIPS_N] ALIGNED;
  forward_layers(r, columns, poly, poly);
  columns_to_blocks(r, poly, columns);
}

NOINLINE void ntt_inverse_fips(const ring *r, int16_t poly[FIPS_N]) {
  int16_t columns[FIPS_N] ALIGNED;
  blocks_to_columns(r, columns, poly);
  inverse_layers(r, poly, columns, poly);
}
