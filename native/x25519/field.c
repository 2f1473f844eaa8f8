#include "field.h"
#include "curve/inverse.h"
#include "products.h"

NOINLINE void quad_multiply(quad *out, const quad *a, const quad *b) {
  quad_products products;
  quad_multiply_lanes(&products, a, b, ALL_PRODUCTS);
  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    out->limb[i] = product_limb(&products, i);
  }
}

NOINLINE void quad_add_subtract(quad *sum, quad *difference, const quad *a, const quad *b) {
  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    limbs x = a->limb[i], y = b->limb[i];
    sum->limb[i] = x + y;
    difference->limb[i] = x + twice_p(i) - y;
  }
}

NOINLINE void quad_exchange(quad *out, const quad *a, int distance) {
  for (int i = 0; i < FIELD_LIMBS; i++) {
    limbs v = a->limb[i];
    if (distance == 1) {
      out->limb[i] = limbs_swap_neighbours(v);
    } else {
      out->limb[i] = limbs_swap_halves(v);
    }
  }
}

NOINLINE void quad_set_small(quad *out, uint32_t value) {
  wipe_bytes(out, sizeof *out);
  out->limb[0] += value;
}

NOINLINE void quad_decode(quad *out, const number *x) {
  for (int i = 0; i < FIELD_LIMBS; i++) {
    out->limb[i] = (limbs){0} + (limb_lane)number_bits(x, limb_offset(i), limb_bits(i));
  }
}

/* Adds a small number and carries through all limbs. Returns the multiple of 2^255 left over. */
static NOINLINE limb_lane carry_through(limb_lane limb[FIELD_LIMBS], limb_lane carry) {
  for (int i = 0; i < FIELD_LIMBS; i++) {
    carry += limb[i];
    limb[i] = carry & limb_mask(i);
    carry >>= limb_bits(i);
  }
  return carry;
}

NOINLINE void quad_encode(number *out, const quad *a, int lane) {
  limb_lane limb[FIELD_LIMBS], trial[FIELD_LIMBS];
  for (int i = 0; i < FIELD_LIMBS; i++) {
    limb[i] = ((const limb_lane *)&a->limb[i])[lane];
  }
  /* With `wrapped` the value is below 2p, and it is at least p if 19 more would overflow. */
  limb_lane wrapped = 19 * carry_through(limb, 0);
  copy_bytes(trial, limb, sizeof trial);
  carry_through(limb, wrapped + 19 * carry_through(trial, wrapped + 19));
  wipe_bytes(out, sizeof *out);
  for (int i = 0; i < FIELD_LIMBS; i++) {
    number_set_bits(out, limb_offset(i), limb[i]);
  }
}

NOINLINE void quad_invert_lane(quad *out, const quad *a, int lane) {
  static const prime p = {.bits = 255, .inverse = 0x179435e5, .value = {{-19, -1, -1, INT64_MAX}}};
  number x;
  quad_encode(&x, a, lane);
  invert_modulo(&x, &p);
  quad_decode(out, &x);
}

/* Inverts the product of all four, and multiplies each lane by the other three. */
NOINLINE void quad_invert(quad *out, const quad *a) {
  quad neighbour, pair, other_pair, all;
  quad_exchange(&neighbour, a, 1);
  quad_multiply(&pair, a, &neighbour);
  quad_exchange(&other_pair, &pair, 2);
  quad_multiply(&all, &pair, &other_pair);
  quad_multiply(out, &neighbour, &other_pair);
  quad_invert_lane(&all, &all, 0);
  quad_multiply(out, out, &all);
}

/* Atkin's method for p = 5 mod 8: with b = (2a)^((p - 5) / 8), a root is ab (2ab^2 - 1). */
NOINLINE bool quad_square_root_vartime(quad *root, const quad *a) {
  quad twice, b, i, unused;
  quad_set_small(&twice, 2);
  quad_multiply(&twice, a, &twice);
  quad_set_small(&b, 1);
  for (int bit = 251; bit >= 0; bit--) { /* (p - 5) / 8 = 2^252 - 3 */
    quad_multiply(&b, &b, &b);
    if (bit != 1) {
      quad_multiply(&b, &b, &twice);
    }
  }
  quad_multiply(&i, &b, &b);
  quad_multiply(&i, &i, &twice);
  quad_set_small(&twice, 1);
  quad_add_subtract(&unused, &i, &i, &twice);
  quad_multiply(&b, a, &b);
  quad_multiply(root, &i, &b);

  number wanted, square;
  quad_multiply(&b, root, root);
  quad_encode(&wanted, a, 0);
  quad_encode(&square, &b, 0);
  return !bytes_differ(wanted.bytes, square.bytes, sizeof square);
}
