#include "field.h"
#include "arithmetic.h"
#include "curve/inverse.h"

NOINLINE void field_prepare_small(field_factor *out, uint32_t value) {
  field_element small;
  field_set_small(&small, value);
  field_prepare(out, &small);
}

NOINLINE void field_product(field_factor *out, const field_factor *a, const field_factor *b) {
  field_element product;
  field_multiply(&product, a, b);
  field_prepare(out, &product);
}

static NOINLINE void prepare_number(field_factor *out, const number *x) {
  field_element decoded;
  field_decode(&decoded, x, 0);
  field_prepare(out, &decoded);
}

static NOINLINE void encode_product(number *out, const field_factor *a, const field_factor *b) {
  field_element product;
  field_multiply(&product, a, b);
  field_encode(out, &product, 0);
}

/* Turns x / 0 into 0 / 1, so that it leaves the other fractions' shared inverse whole. */
static NOINLINE void avoid_zero(fraction *f) {
  static const uint8_t zero[32] = {0};
  uint32_t nonzero = bytes_differ(f->z.bytes, zero, sizeof zero);
  for (int i = 0; i < 4; i++) {
    f->x.words[i] &= (uint64_t)(int64_t)(int32_t)nonzero;
  }
  f->z.words[0] |= nonzero + 1;
}

/* Montgomery's trick: the inverse of the product of all z sheds them one by one, from the last. */
NOINLINE void field_divide(fraction *fractions, size_t count) {
  static const prime p = {{{(uint64_t)-19, UINT64_MAX, UINT64_MAX, INT64_MAX}}, 255, 0x179435e5};
  field_factor numerators[MAX_FRACTIONS], all, one, z;
  field_prepare_small(&one, 1);
  field_prepare_small(&all, 1);
  for (size_t i = 0; i < count; i++) {
    avoid_zero(&fractions[i]);
    prepare_number(&numerators[i], &fractions[i].x);
    field_product(&numerators[i], &numerators[i], &all);
    prepare_number(&z, &fractions[i].z);
    field_product(&all, &all, &z);
  }
  number inverse;
  encode_product(&inverse, &all, &one);
  invert_modulo(&inverse, &p);
  prepare_number(&all, &inverse);
  for (size_t i = count; i-- > 0;) {
    encode_product(&fractions[i].x, &numerators[i], &all);
    if (i > 0) {
      prepare_number(&z, &fractions[i].z);
      field_product(&all, &all, &z);
    }
  }
}

/* Atkin's method for p = 5 mod 8: with b = (2a)^((p - 5) / 8), a root is ab (2ab^2 - 1). */
NOINLINE bool field_square_root_vartime(field_factor *root, const field_factor *a) {
  field_factor twice, b, ab, unused;
  field_prepare_small(&twice, 2);
  field_product(&twice, a, &twice);
  field_prepare_small(&b, 1);
  for (int bit = 251; bit >= 0; bit--) { /* (p - 5) / 8 = 2^252 - 3 */
    field_product(&b, &b, &b);
    if (bit != 1) {
      field_product(&b, &b, &twice);
    }
  }
  field_element i, one;
  field_product(&ab, a, &b);
  field_product(&b, &b, &b);
  field_multiply(&i, &b, &twice);
  field_set_small(&one, 1);
  field_add_subtract(&unused, &b, &i, &one);
  field_product(root, &b, &ab);

  number wanted, square;
  field_prepare(&b, &one);
  encode_product(&wanted, a, &b);
  encode_product(&square, root, root);
  return !bytes_differ(wanted.bytes, square.bytes, 32);
}
