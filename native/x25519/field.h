/*
 * Arithmetic on the numbers of element.h, lane by lane. Sizes apply to ten limbs. An element has
 * size 1 unless it is stated otherwise. An output may be an input of the same type.
 */
#ifndef LATTICE_X25519_FIELD_H
#define LATTICE_X25519_FIELD_H

#include "element.h"

#define A24 121665

/*
 * A ladder is faster if its limbs stay out of memory, so it asks for INLINE_FIELD. With two lanes
 * that would add too much to the download, and field.c holds the one copy of each function.
 */
#if defined(INLINE_FIELD) && LANES64 != 2
#define FIELD_FUNCTION INLINE
#include "arithmetic.h"
#else
#define FIELD_FUNCTION NOINLINE

/* Sets each lane to a number below 2^25. */
void field_set_small(field_element *out, uint32_t value);

/* Sets this lane and all later ones to the low 255 bits of a number. */
void field_decode(field_element *out, const number *x, size_t first_lane);

/* Writes one lane, of any size, fully reduced. */
void field_encode(number *out, const field_element *a, size_t lane);

/* The factor has the element's size. */
void field_prepare(field_factor *out, const field_element *a);

/* The sizes add up. */
void field_add(field_element *out, const field_element *a, const field_element *b);

/* Prepares a + b, whose sizes add up, and a - b, which has 2 more than a's size. */
void field_add_subtract(field_factor *sum, field_factor *difference, const field_element *a,
                        const field_element *b);

/* Takes b in the lanes where the mask is set, and a in the others. */
void field_select(field_factor *out, const operand_row *mask, const field_factor *b,
                  const field_factor *a);

/* a has size up to 4, and b up to 3. */
void field_multiply(field_element *out, const field_factor *a, const field_factor *b);

/* a has size up to 3. */
void field_square(field_element *out, const field_factor *a);

#endif

/* Multiplies size 3 by a number below 2^17. */
INLINE void field_scale(field_element *out, const field_factor *a, operand small) {
#if FIELD_LIMBS == 5
  static const uint64_t biases[2] = {0 - LOW_BIAS - 19 * HIGH_BIAS, 0 - LOW_BIAS - HIGH_BIAS};
  lanes64 high = lanes64_splat(0), limb[FIELD_LIMBS];
  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    limb[i] = lanes64_constant(&biases[i > 0]) + weighted_high(high);
    high = lanes64_splat(0);
    add_product(&limb[i], &high, a->limb[i], small);
  }
  limb[0] = lanes64_add_19_times(limb[0], weighted_high(high));
  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    out->limb[i] = limb[i];
  }
#else
  lanes64 carry = lanes64_splat(0);
  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    carry = keep_limb(out, i, operand_product(a->limb[i], small) + carry);
  }
  out->limb[0] += carry;
#endif
}

/* Makes a factor of a number below 2^25. Its first limb is that number, as `field_scale` takes it. */
void field_prepare_small(field_factor *out, uint32_t value);

/* Multiplies, and prepares the product. */
void field_product(field_factor *out, const field_factor *a, const field_factor *b);

#define MAX_FRACTIONS 16

/* Replaces each x by x / z, or by zero if z is zero. One inversion serves all. */
void field_divide(fraction *fractions, size_t count);

/* All lanes of a are equal, and have size up to 3. Returns false if there is no root. */
bool field_square_root_vartime(field_factor *root, const field_factor *a);

#endif
