#include "point.h"

enum { X, Y, Z };

/* Lane l comes from the l-th argument. */
INLINE limbs gather(limbs a, limbs b, limbs c, limbs d) {
  return LIMBS_SHUFFLE(LIMBS_SHUFFLE(a, b, 0, 5, 2, 7), LIMBS_SHUFFLE(c, d, 0, 5, 2, 7), 0, 1, 6,
                       7);
}

/* (X + Y, Y + Z, anything, anything) */
INLINE limbs neighbour_sums(limbs point) {
  return point + LIMBS_SHUFFLE(point, point, 1, 2, 2, 3);
}

/*
 * The complete formula of Renes, Costello and Batina (2016), Algorithm 4, with its 14 products in
 * four rounds. With xx = X1 X2, xy = X1 Y2 + X2 Y1 and so on, it is
 *
 *   A = yy + 3 (xz - b zz)    B = 3 (b xz - 3 zz - xx)
 *   C = yy - 3 (xz - b zz)    D = 3 (xx - zz)
 *   X3 = xy A - yz B          Y3 = C A + B D          Z3 = C yz + xy D
 */
NOINLINE void nist_point_add(const nist_curve *curve, nist_point *p, const nist_point *q) {
  const nist_field *field = &curve->field;
  const int count = field->limb_count;
  nist_quad left, right, first, second;

  nist_multiply(field, &first, p, q, 4); /* xx, yy, zz, xx + xz + zz */
  limbs carry = {0};
  for (int i = 0; i < count; i++) {
    limbs xx = nist_lane(&first, i, 0), zz = nist_lane(&first, i, 2);
    limbs zz_and_xz = LIMBS_SHUFFLE(zz, first.limb[i] - xx - zz, 0, 1, 2, 7);
    zz_and_xz = nist_carry(field, i, zz_and_xz, &carry);
    left.limb[i] = LIMBS_SHUFFLE(neighbour_sums(p->limb[i]), zz_and_xz, 0, 1, 6, 7);
    right.limb[i] = LIMBS_SHUFFLE(neighbour_sums(q->limb[i]), curve->b.limb[i], 0, 1, 6, 7);
  }

  nist_multiply(field, &second, &left, &right, 4); /* xx + xy + yy, yy + yz + zz, b zz, b xz */
  limbs left_carry = {0}, right_carry = {0};
  for (int i = 0; i < count; i++) {
    limbs xx = nist_lane(&first, i, 0), yy = nist_lane(&first, i, 1), zz = nist_lane(&first, i, 2);
    limbs xy = nist_lane(&second, i, 0) - xx - yy, yz = nist_lane(&second, i, 1) - yy - zz;
    limbs xz = nist_lane(&first, i, 3) - xx - zz;
    limbs shift = limbs_triple(xz - nist_lane(&second, i, 2));
    limbs a = yy + shift, b = limbs_triple(nist_lane(&second, i, 3) - limbs_triple(zz) - xx);
    limbs c = yy - shift, d = limbs_triple(xx - zz);
    left.limb[i] = nist_carry(field, i, gather(c, b, xy, xy), &left_carry);
    right.limb[i] = nist_carry(field, i, gather(yz, d, a, d), &right_carry);
    second.limb[i] = LIMBS_SHUFFLE(right.limb[i], right.limb[i], 2, 0, 2, 0);
  }

  nist_multiply(field, &first, &left, &right, 4);   /* C yz, B D, xy A, xy D */
  nist_multiply(field, &second, &left, &second, 2); /* C A, B yz */
  carry = (limbs){0};
  for (int i = 0; i < count; i++) {
    limbs x = nist_lane(&first, i, 2) - nist_lane(&second, i, 1);
    limbs y = nist_lane(&second, i, 0) + nist_lane(&first, i, 1);
    limbs z = nist_lane(&first, i, 0) + nist_lane(&first, i, 3);
    p->limb[i] = nist_carry(field, i, gather(x, y, z, x + z), &carry);
  }
}

NOINLINE void nist_point_negate_if(const nist_curve *curve, nist_point *p, uint32_t mask) {
  const nist_field *field = &curve->field;
  const limbs chosen = {0, mask, 0, 0};
  limbs carry = {0};
  for (int i = 0; i < field->limb_count; i++) {
    /* Y is over 32p, so it is taken from twice that. */
    limbs negated = nist_carry(field, i, field->zero.limb[i] - p->limb[i], &carry);
    p->limb[i] ^= chosen & (p->limb[i] ^ negated);
  }
}

/* SP 800-186, D.1.1.1. The curves have prime order, so every point on them is in the group. */
NOINLINE bool nist_point_from_affine(const nist_curve *curve, nist_point *out, const number xy[2]) {
  static const number one = {{1}};
  const nist_field *field = &curve->field;
  nist_quad x, y, z, squares, cube;
  nist_decode(field, &x, &xy[X]);
  nist_decode(field, &y, &xy[Y]);
  nist_decode(field, &z, &one);
  limbs carry = {0};
  for (int i = 0; i < field->limb_count; i++) {
    limbs lanes = gather(x.limb[i], y.limb[i], z.limb[i], x.limb[i] + z.limb[i]);
    out->limb[i] = nist_carry(field, i, lanes, &carry);
  }

  nist_multiply(field, &squares, out, out, 2);
  nist_multiply(field, &cube, &squares, &x, 2);
  carry = (limbs){0};
  for (int i = 0; i < field->limb_count; i++) {
    limbs right_side = nist_lane(&cube, i, X) - limbs_triple(x.limb[i]) + curve->b.limb[i];
    z.limb[i] = nist_carry(field, i, right_side - nist_lane(&squares, i, Y), &carry);
  }

  static const number zero;
  number reduced[2], difference;
  nist_encode(field, &reduced[X], out, X);
  nist_encode(field, &reduced[Y], out, Y);
  nist_encode(field, &difference, &z, 0);
  return !(bytes_differ((const uint8_t *)reduced, (const uint8_t *)xy, sizeof reduced) |
           bytes_differ(difference.bytes, zero.bytes, sizeof zero));
}

NOINLINE void nist_point_to_affine(const nist_curve *curve, number xy[2], const nist_point *p) {
  const nist_field *field = &curve->field;
  number z;
  nist_quad scaled;
  nist_encode(field, &z, p, Z);
  invert_modulo(&z, &field->p);
  nist_decode(field, &scaled, &z);
  nist_multiply(field, &scaled, &scaled, p, 4);
  nist_encode(field, &xy[X], &scaled, X);
  nist_encode(field, &xy[Y], &scaled, Y);
}
