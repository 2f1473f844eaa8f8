#include "element.h"

/* Adds a small number and carries through all limbs. Returns the multiple of 2^255 left over. */
static NOINLINE lane64 carry_through(lane64 *out, const lane64 *limb, lane64 carry) {
  for (int i = 0; i < FIELD_LIMBS; i++) {
    carry += limb[i];
    out[i] = carry & limb_mask(i);
    carry >>= limb_bits(i);
  }
  return carry;
}

NOINLINE void encode_limbs(number *out, lane64 limb[FIELD_LIMBS]) {
  lane64 unused[FIELD_LIMBS];
  for (int i = 0; i < FIELD_LIMBS && FIELD_LIMBS == 5; i++) {
    limb[i] += limb_of_p(i) << 11; /* Now no limb is negative. */
  }
  /* With `wrapped` the value is below 2p, and it is at least p if 19 more would overflow. */
  lane64 wrapped = 19 * carry_through(limb, limb, 0);
  carry_through(limb, limb, wrapped + 19 * carry_through(unused, limb, wrapped + 19));

  wipe_bytes(out, sizeof *out);
  for (int i = 0; i < FIELD_LIMBS; i++) {
    number_set_bits(out, limb_offset(i), limb[i]);
  }
}
