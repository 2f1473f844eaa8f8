#include "fixed_base.h"
#include "field.h"

/* edwards25519 is -x^2 + y^2 = 1 + d * x^2 * y^2, with d = -121665 / 121666 (RFC 7748, 4.1). */
static const number twice_d = {
    {0xebd69b9426b2f159, 0x00e0149a8283b156, 0x198e80f2eef3d130, 0x2406d9dc56dffce7}};

/* In each lane a point (x / z, y / z), with t = x * y / z. */
typedef union {
  struct {
    field_element x, y, z, t;
  };
  field_element coordinates[4];
} points;

/* What an addition needs of its second point: y + x, y - x and 2d * t. */
enum { SUM, DIFFERENCE, SCALED_T, PARTS };
typedef struct {
  field_factor part[PARTS];
} addend;

/*
 * Adds q to p, or subtracts it in the lanes of `negative`. p's z has already been multiplied by q's.
 * The formula is that of RFC 8032, 5.1.4, which holds for all points, equal ones too.
 */
static NOINLINE void add_addend(points *p, const addend *q, const operand_row *negative) {
  field_element a, b, c;
  field_factor e, f, g, h, chosen;
  field_prepare(&g, &p->t);
  field_add_subtract(&h, &e, &p->y, &p->x);
  field_multiply(&c, &g, &q->part[SCALED_T]);
  field_select(&chosen, negative, &q->part[SUM], &q->part[DIFFERENCE]);
  field_multiply(&a, &e, &chosen);
  field_select(&chosen, negative, &q->part[DIFFERENCE], &q->part[SUM]);
  field_multiply(&b, &h, &chosen);
  field_add(&p->z, &p->z, &p->z);
  field_add_subtract(&g, &f, &p->z, &c); /* sizes 3 and 4 */
  field_add_subtract(&h, &e, &b, &a);

  /* Negating c makes f and g change places, so either may have size 4. */
  field_multiply(&p->z, &f, &g);
  field_multiply(&p->t, &e, &h);
  field_select(&chosen, negative, &g, &f);
  field_multiply(&p->x, &chosen, &e);
  field_select(&chosen, negative, &f, &g);
  field_multiply(&p->y, &chosen, &h);
}

/* Leaves q's addend and z behind. q may be p. */
static NOINLINE void add_points(points *p, const points *q, const base_table *table, addend *of_q,
                                field_factor *z_of_q) {
  static const uint32_t none[LANES64] = {0};
  operand_row negative = operand_row_spread(none);
  field_factor z;
  field_add_subtract(&of_q->part[SUM], &of_q->part[DIFFERENCE], &q->y, &q->x);
  field_prepare(&z, &q->t);
  field_product(&of_q->part[SCALED_T], &z, &table->twice_d);
  field_prepare(z_of_q, &q->z);
  field_prepare(&z, &p->z);
  field_multiply(&p->z, &z, z_of_q);
  add_addend(p, of_q, &negative);
}

static NOINLINE void invert_lanes(field_factor *a) {
  field_factor one;
  field_element each;
  fraction inverses[LANES64];
  field_prepare_small(&one, 1);
  field_multiply(&each, a, &one);
  wipe_bytes(inverses, sizeof inverses);
  for (size_t lane = 0; lane < LANES64; lane++) {
    inverses[lane].x.words[0] = 1;
    field_encode(&inverses[lane].z, &each, lane);
  }
  field_divide(inverses, LANES64);
  for (size_t lane = 0; lane < LANES64; lane++) {
    field_decode(&each, &inverses[lane].x, lane);
  }
  field_prepare(a, &each);
}

/* Stores the first multiples of `unit`, and then advances it to the next window. */
static NOINLINE void fill_round(base_table *table, int round, points *unit) {
  field_factor(*parts)[WINDOW_MULTIPLES] = table->multiples[round];
  field_factor z[WINDOW_MULTIPLES], z_before[WINDOW_MULTIPLES + 1];
  points sum, next;
  addend entry;
  copy_bytes(&sum, unit, sizeof sum);
  field_prepare_small(&z_before[0], 1);
  for (int m = 0; m < WINDOW_MULTIPLES; m++) {
    /* The next multiple is `unit` plus this one. The next unit is twice the last. */
    copy_bytes(&next, m < WINDOW_MULTIPLES - 1 ? unit : &sum, sizeof next);
    add_points(&next, &sum, table, &entry, &z[m]);
    copy_bytes(&sum, &next, sizeof sum);
    for (int part = 0; part < PARTS; part++) {
      copy_bytes(&parts[part][m], &entry.part[part], sizeof(field_factor));
    }
    field_product(&z_before[m + 1], &z_before[m], &z[m]);
  }
  copy_bytes(unit, &sum, sizeof sum);

  /* One inversion serves all: the inverse of a product of z sheds them one by one. */
  field_factor *inverse = &z_before[WINDOW_MULTIPLES];
  invert_lanes(inverse);
  for (int m = WINDOW_MULTIPLES - 1; m >= 0; m--) {
    field_product(&z_before[m], &z_before[m], inverse);
    field_product(inverse, inverse, &z[m]);
    for (int part = 0; part < PARTS; part++) {
      field_product(&parts[part][m], &parts[part][m], &z_before[m]);
    }
  }
}

/*
 * The map of RFC 7748, 4.1: y = (u - 1) / (u + 1), and x^2 = (y^2 - 1) / (d * y^2 + 1). Either root
 * will do, since opposite points share their u.
 */
static NOINLINE bool lift_vartime(points *p, const number *u, const base_table *table) {
  field_element yy, zz;
  field_factor y, z, above, below, root;
  field_decode(&yy, u, 0);
  field_set_small(&zz, 1);
  field_add_subtract(&z, &y, &yy, &zz);
  field_square(&yy, &y);
  field_square(&zz, &z);
  field_add_subtract(&below, &above, &yy, &zz);
  field_prepare(&below, &yy);
  field_multiply(&yy, &below, &table->twice_d);
  field_add(&zz, &zz, &zz);
  field_add_subtract(&below, &root, &yy, &zz);

  /* x^2 = 2 * above / below, so x = root / below for a root of 2 * above * below. */
  field_multiply(&yy, &above, &below);
  field_add_subtract(&above, &root, &yy, &yy);
  bool on_curve = field_square_root_vartime(&root, &above);
  field_multiply(&p->x, &root, &z);
  field_multiply(&p->y, &below, &y);
  field_multiply(&p->z, &below, &z);
  field_multiply(&p->t, &root, &y);
  return on_curve;
}

/* Gives each lane the multiple of the point that its first window stands for. */
static NOINLINE void spread_over_lanes(points *p, const base_table *table) {
  points power;
  addend unused;
  field_factor z;
  number coordinate;
  copy_bytes(&power, p, sizeof power);
  for (size_t lane = 1; lane < LANES64; lane++) {
    for (int i = 0; i < WINDOW_BITS * BASE_ROUNDS; i++) {
      add_points(&power, &power, table, &unused, &z);
    }
    for (int i = 0; i < 4; i++) {
      field_encode(&coordinate, &power.coordinates[i], 0);
      field_decode(&p->coordinates[i], &coordinate, lane);
    }
  }
}

NOINLINE void base_table_fill_vartime(base_table *table, const number *u) {
  points unit;
  field_decode(&unit.x, &twice_d, 0);
  field_prepare(&table->twice_d, &unit.x);
  table->filled = lift_vartime(&unit, u, table);
  if (!table->filled) {
    return;
  }
  spread_over_lanes(&unit, table);
  for (int round = 0; round < BASE_ROUNDS; round++) {
    fill_round(table, round, &unit);
  }
}

/* Reads every candidate, and keeps in each lane the one whose mask is set. Mask 0 is `neutral`'s. */
static NOINLINE void scan(field_factor *out, const field_factor *neutral,
                          const field_factor candidates[WINDOW_MULTIPLES],
                          const operand_row masks[1 + WINDOW_MULTIPLES]) {
  operand_row kept[FACTOR_ROWS];
  UNROLL
  for (int row = 0; row < FACTOR_ROWS; row++) {
    kept[row] = neutral->rows[row] & masks[0];
  }
  for (int m = 0; m < WINDOW_MULTIPLES; m++) {
    UNROLL
    for (int row = 0; row < FACTOR_ROWS; row++) {
      kept[row] = kept[row] | (candidates[m].rows[row] & masks[m + 1]);
    }
  }
  UNROLL
  for (int row = 0; row < FACTOR_ROWS; row++) {
    out->rows[row] = kept[row];
  }
}

/* Adds each lane's multiple for its window of this round. */
static NOINLINE void add_round(points *total, const base_table *table, int round,
                               const number *scalar, const addend *neutral) {
  uint32_t magnitudes[LANES64], signs[LANES64];
  UNROLL
  for (int lane = 0; lane < LANES64; lane++) {
    signed_digit digit = scalar_digit(scalar, lane * BASE_ROUNDS + round);
    magnitudes[lane] = digit.magnitude;
    signs[lane] = digit.negative;
  }
  operand_row masks[1 + WINDOW_MULTIPLES], magnitude = operand_row_spread(magnitudes);
  for (uint32_t m = 0; m <= WINDOW_MULTIPLES; m++) {
    masks[m] = operand_row_equal(magnitude, m);
  }
  addend entry;
  for (int part = 0; part < PARTS; part++) {
    scan(&entry.part[part], &neutral->part[part], table->multiples[round][part], masks);
  }
  operand_row negative = operand_row_spread(signs);
  add_addend(total, &entry, &negative);
}

/* Adds to the first lane all the others. */
static NOINLINE void sum_lanes(points *total, const base_table *table) {
#if LANES64 > 1
  points other;
  addend unused;
  field_factor z;
  for (int distance = 1; distance < LANES64; distance *= 2) {
    for (int i = 0; i < 4 * ELEMENT_SLOTS; i++) {
      lanes64 v = ((const lanes64 *)total)[i];
#if LANES64 == 2
      ((lanes64 *)&other)[i] = LANES_SHUFFLE(v, v, 1, 0);
#else
      ((lanes64 *)&other)[i] =
          distance == 1 ? LANES_SHUFFLE(v, v, 1, 0, 3, 2) : LANES_SHUFFLE(v, v, 2, 3, 0, 1);
#endif
    }
    add_points(total, &other, table, &unused, &z);
  }
#else
  (void)total, (void)table;
#endif
}

NOINLINE void base_multiply(fraction *product, const base_table *table, const number *scalar) {
  points total;
  addend neutral;
  for (int i = 0; i < 4; i++) {
    field_set_small(&total.coordinates[i], i == 1 || i == 2);
  }
  for (int part = 0; part < PARTS; part++) {
    field_prepare_small(&neutral.part[part], part != SCALED_T);
  }
  for (int round = 0; round < BASE_ROUNDS; round++) {
    add_round(&total, table, round, scalar, &neutral);
  }
  sum_lanes(&total, table);

  /* u = (1 + y) / (1 - y) */
  for (int i = 0; i < FIELD_LIMBS; i++) {
    total.x.limb[i] = total.z.limb[i] + total.y.limb[i];
    total.t.limb[i] = total.z.limb[i] + headroom(i) - total.y.limb[i];
  }
  field_encode(&product->x, &total.x, 0);
  field_encode(&product->z, &total.t, 0);
}
