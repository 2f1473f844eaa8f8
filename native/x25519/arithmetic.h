/*
 * The bodies of the field functions that a ladder needs, which field.h describes. They are apart
 * from field.c so that a ladder can have its own copies, inlined or on wider vectors. The file that
 * includes this defines FIELD_FUNCTION.
 */
#ifndef LATTICE_X25519_ARITHMETIC_H
#define LATTICE_X25519_ARITHMETIC_H

#include "element.h"

#if FIELD_LIMBS == 5
#include "five_limbs.h"
#else
#include "ten_limbs.h"
#endif

FIELD_FUNCTION void field_set_small(field_element *out, uint32_t value) {
  for (int i = 0; i < FIELD_LIMBS; i++) {
    out->limb[i] = lanes64_splat(value);
    value = 0;
  }
}

FIELD_FUNCTION void field_decode(field_element *out, const number *x, size_t first_lane) {
  for (int i = 0; i < FIELD_LIMBS; i++) {
    for (size_t lane = first_lane; lane < LANES64; lane++) {
      lanes64_set_bits(&out->limb[i], lane, number_bits(x, limb_offset(i), 56), limb_bits(i));
    }
  }
}

FIELD_FUNCTION void field_encode(number *out, const field_element *a, size_t lane) {
  lane64 limb[FIELD_LIMBS];
  for (int i = 0; i < FIELD_LIMBS; i++) {
    limb[i] = lanes64_get(&a->limb[i], lane);
  }
  encode_limbs(out, limb);
}

FIELD_FUNCTION void field_prepare(field_factor *restrict out, const field_element *a) {
  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    out->limb[i] = prepared_limb(a, i);
  }
}

FIELD_FUNCTION void field_add(field_element *out, const field_element *a, const field_element *b) {
  UNROLL_LIGHT
  for (int i = 0; i < FIELD_LIMBS; i++) {
    out->limb[i] = a->limb[i] + b->limb[i];
  }
}

FIELD_FUNCTION void field_add_subtract(field_factor *sum, field_factor *difference,
                                       const field_element *a, const field_element *b) {
  field_element plus, minus;
  UNROLL_LIGHT
  for (int i = 0; i < FIELD_LIMBS; i++) {
    plus.limb[i] = a->limb[i] + b->limb[i];
    minus.limb[i] = a->limb[i] + headroom(i) - b->limb[i];
  }
  field_prepare(sum, &plus);
  field_prepare(difference, &minus);
}

FIELD_FUNCTION void field_select(field_factor *out, const operand_row *mask, const field_factor *b,
                                 const field_factor *a) {
  operand_row chosen = *mask;
  UNROLL
  for (int row = 0; row < FACTOR_ROWS; row++) {
    out->rows[row] = LANES_SELECT(chosen, b->rows[row], a->rows[row]);
  }
}

#endif
