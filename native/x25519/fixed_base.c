#include "fixed_base.h"

/* edwards25519 is -x^2 + y^2 = 1 + d * x^2 * y^2, with d = -121665 / 121666 (RFC 7748, 4.1). */
static const number twice_d = {
    {0xebd69b9426b2f159, 0x00e0149a8283b156, 0x198e80f2eef3d130, 0x2406d9dc56dffce7}};

typedef stored_lane stored_limbs __attribute__((vector_size(4 * sizeof(stored_lane)), aligned(4)));

INLINE limbs load_lanes(const stored_lane four[4]) {
  return __builtin_convertvector(*(const stored_limbs *)four, limbs);
}

/* Four points (x / z, y / z) with t = x * y / z. Coordinates have size 1. */
typedef struct {
  quad x, y, z, t;
} points;

/* What an addition needs of its second point: y + x, y - x and 2d * t, of size up to 3. */
typedef struct {
  quad sum, difference, scaled_t;
} addend;

static NOINLINE void make_addend(addend *out, const points *p, const base_table *table) {
  quad_add_subtract(&out->sum, &out->difference, &p->y, &p->x);
  quad_multiply(&out->scaled_t, &p->t, &table->twice_d);
}

/*
 * Adds q to p, whose z has already been multiplied by q's. The formula is that of RFC 8032, 5.1.4,
 * which holds for all points, equal ones too.
 */
static NOINLINE void add_addend(points *p, const addend *q) {
  quad a, b, c, e, f, g, h;
  quad_add_subtract(&b, &a, &p->y, &p->x);
  quad_multiply(&c, &p->t, &q->scaled_t);
  quad_multiply(&a, &a, &q->difference);
  quad_multiply(&b, &b, &q->sum);
  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    g.limb[i] = p->z.limb[i] + p->z.limb[i];
  }
  quad_add_subtract(&g, &f, &g, &c); /* sizes 3 and 4 */
  quad_add_subtract(&h, &e, &b, &a); /* sizes 2 and 3 */
  quad_multiply(&p->x, &f, &e);
  quad_multiply(&p->y, &g, &h);
  quad_multiply(&p->t, &e, &h);
  quad_multiply(&p->z, &f, &g);
}

/* q may be p. */
static NOINLINE void add_points(points *p, const points *q, const base_table *table) {
  addend prepared;
  make_addend(&prepared, q, table);
  quad_multiply(&p->z, &p->z, &q->z);
  add_addend(p, &prepared);
}

static NOINLINE void store(stored_quad *out, const quad *a) {
  for (int i = 0; i < FIELD_LIMBS; i++) {
    *(stored_limbs *)out->limb[i] = __builtin_convertvector(a->limb[i], stored_limbs);
  }
}

static NOINLINE void multiply_stored(quad *out, const quad *a, const stored_quad *b) {
  quad loaded;
  for (int i = 0; i < FIELD_LIMBS; i++) {
    loaded.limb[i] = load_lanes(b->limb[i]);
  }
  quad_multiply(out, a, &loaded);
}

/* Stores the first multiples of `unit`, and then advances it to the next window. */
static NOINLINE void fill_round(base_table *table, int round, points *unit) {
  stored_quad(*parts)[WINDOW_MULTIPLES] = table->multiples[round];
  stored_quad z[WINDOW_MULTIPLES], z_before[WINDOW_MULTIPLES];
  points sum;
  quad z_all;
  addend entry;
  copy_bytes(&sum, unit, sizeof sum);
  quad_set_small(&z_all, 1);
  for (int m = 0; m < WINDOW_MULTIPLES; m++) {
    make_addend(&entry, &sum, table);
    store(&parts[0][m], &entry.sum);
    store(&parts[1][m], &entry.difference);
    store(&parts[2][m], &entry.scaled_t);
    store(&z[m], &sum.z);
    store(&z_before[m], &z_all);
    quad_multiply(&z_all, &z_all, &sum.z);

    /* The next multiple is `unit` plus this one. The next unit is twice the last. */
    if (m < WINDOW_MULTIPLES - 1) {
      copy_bytes(&sum, unit, sizeof sum);
    }
    multiply_stored(&sum.z, &sum.z, &z[m]);
    add_addend(&sum, &entry);
  }
  copy_bytes(unit, &sum, sizeof sum);

  /* One inversion serves all: the inverse of a product of z sheds them one by one. */
  quad_invert(&z_all, &z_all);
  for (int m = WINDOW_MULTIPLES - 1; m >= 0; m--) {
    quad z_inverse, divided;
    multiply_stored(&z_inverse, &z_all, &z_before[m]);
    multiply_stored(&z_all, &z_all, &z[m]);
    for (int part = 0; part < 3; part++) {
      multiply_stored(&divided, &z_inverse, &parts[part][m]);
      store(&parts[part][m], &divided);
    }
  }
}

/*
 * The map of RFC 7748, 4.1: y = (u - 1) / (u + 1), and x^2 = (y^2 - 1) / (d * y^2 + 1). Either root
 * will do, since opposite points share their u.
 */
static NOINLINE bool lift_vartime(points *p, const number *u, const base_table *table) {
  quad y, z, yy, zz, above, below, unused;
  quad_decode(&y, u);
  quad_set_small(&z, 1);
  quad_add_subtract(&z, &y, &y, &z);
  quad_multiply(&yy, &y, &y);
  quad_multiply(&zz, &z, &z);
  quad_add_subtract(&unused, &above, &yy, &zz);
  quad_multiply(&yy, &yy, &table->twice_d);
  quad_add_subtract(&below, &unused, &yy, &zz);
  quad_add_subtract(&below, &unused, &below, &zz);

  /* x^2 = 2 * above / below, so x = root / below for a root of 2 * above * below. */
  quad_multiply(&above, &above, &below);
  quad_add_subtract(&above, &unused, &above, &above);
  quad root;
  bool on_curve = quad_square_root_vartime(&root, &above);
  quad_multiply(&p->x, &root, &z);
  quad_multiply(&p->y, &below, &y);
  quad_multiply(&p->z, &below, &z);
  quad_multiply(&p->t, &root, &y);
  return on_curve;
}

NOINLINE void base_table_fill_vartime(base_table *table, const number *u) {
  points power, unit;
  quad_decode(&table->twice_d, &twice_d);
  table->filled = lift_vartime(&power, u, table);
  if (!table->filled) {
    return;
  }
  for (size_t lane = 0; lane < 4; lane++) {
    for (int i = 0; lane > 0 && i < WINDOW_BITS * WINDOW_ROUNDS; i++) {
      add_points(&power, &power, table);
    }
    for (size_t i = lane; i < sizeof unit / sizeof(limb_lane); i += 4) {
      ((limb_lane *)&unit)[i] = ((const limb_lane *)&power)[i];
    }
  }
  for (int round = 0; round < WINDOW_ROUNDS; round++) {
    fill_round(table, round, &unit);
  }
}

/* Reads every candidate, and keeps in each lane the one whose mask is set, or else zero. */
static NOINLINE void scan(quad *out, const stored_quad candidates[WINDOW_MULTIPLES],
                          const limb_rows masks[WINDOW_MULTIPLES]) {
  enum { ROWS = sizeof(stored_quad) / sizeof(limb_rows), ROWS_IN_REGISTERS = 5 };
  stored_quad found;
  for (int first = 0; first < ROWS; first += ROWS_IN_REGISTERS) {
    limb_rows kept[ROWS_IN_REGISTERS] = {0};
    for (int m = 0; m < WINDOW_MULTIPLES; m++) {
      UNROLL
      for (int row = 0; row < ROWS_IN_REGISTERS; row++) {
        kept[row] |= candidates[m].rows[first + row] & masks[m];
      }
    }
    UNROLL
    for (int row = 0; row < ROWS_IN_REGISTERS; row++) {
      found.rows[first + row] = kept[row];
    }
  }
  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    out->limb[i] = load_lanes(found.limb[i]);
  }
}

INLINE limb_rows rows_equal(const stored_lane four[4], uint32_t n) {
#if FIELD_LIMBS == 5
  return wide_settled((limbs)(load_lanes(four) == n));
#else
  return limb_rows_equal(four, n);
#endif
}

/* Finds each lane's multiple for its window of this round. */
static NOINLINE void look_up(addend *out, const base_table *table, int round,
                             const number *scalar) {
  stored_lane magnitudes[4], signs[4];
  for (int lane = 0; lane < 4; lane++) {
    signed_digit digit = scalar_digit(scalar, lane * WINDOW_ROUNDS + round);
    magnitudes[lane] = digit.magnitude;
    signs[lane] = (stored_lane)(int32_t)digit.negative;
  }
  limb_rows masks[WINDOW_MULTIPLES];
  for (uint32_t m = 0; m < WINDOW_MULTIPLES; m++) {
    masks[m] = rows_equal(magnitudes, m + 1);
  }
  scan(&out->sum, table->multiples[round][0], masks);
  scan(&out->difference, table->multiples[round][1], masks);
  scan(&out->scaled_t, table->multiples[round][2], masks);

  /* A zero digit found nothing, and stands for the neutral point (1, 1, 0). */
  limb_rows is_zero = rows_equal(magnitudes, 0);
  limbs one = load_lanes((const stored_lane *)&is_zero) & 1;
  out->sum.limb[0] |= one;
  out->difference.limb[0] |= one;

  limbs negative = load_lanes(signs);
  for (int i = 0; i < FIELD_LIMBS; i++) {
    limbs change = negative & (out->sum.limb[i] ^ out->difference.limb[i]);
    limbs t = out->scaled_t.limb[i];
    out->sum.limb[i] ^= change;
    out->difference.limb[i] ^= change;
    out->scaled_t.limb[i] = t ^ (negative & (t ^ (twice_p(i) - t)));
  }
}

NOINLINE void base_multiply(quad *result, const base_table *table, const number *scalar) {
  points total;
  quad_set_small(&total.x, 0);
  quad_set_small(&total.y, 1);
  quad_set_small(&total.z, 1);
  quad_set_small(&total.t, 0);
  for (int round = 0; round < WINDOW_ROUNDS; round++) {
    addend entry;
    look_up(&entry, table, round, scalar);
    add_addend(&total, &entry);
  }
  for (int distance = 1; distance <= 2; distance++) {
    points other;
    quad_exchange(&other.x, &total.x, distance);
    quad_exchange(&other.y, &total.y, distance);
    quad_exchange(&other.z, &total.z, distance);
    quad_exchange(&other.t, &total.t, distance);
    add_points(&total, &other, table);
  }

  /* u = (1 + y) / (1 - y) */
  quad_add_subtract(&total.x, &total.t, &total.z, &total.y);
  for (int i = 0; i < FIELD_LIMBS; i++) {
    result->limb[i] = LIMBS_SHUFFLE(total.x.limb[i], total.t.limb[i], 0, 5, 2, 7);
  }
}
