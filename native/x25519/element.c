#include "element.h"

/* Adds a small number and carries through all limbs. Returns the multiple of 2^255 left over. */
static NOINLINE uint64_t carry_through(uint64_t *out, const uint64_t *limb, uint64_t carry) {
  for (int i = 0; i < FIELD_LIMBS; i++) {
    carry += limb[i];
    out[i] = carry & limb_mask(i);
    carry >>= limb_bits(i);
  }
  return carry;
}

NOINLINE void encode_limbs(number *out, uint64_t limb[FIELD_LIMBS]) {
  uint64_t unused[FIELD_LIMBS];
  for (int i = 0; i < FIELD_LIMBS && FIELD_LIMBS == 5; i++) {
    limb[i] += limb_of_p(i) << 11; /* Now no limb is negative. */
  }
  /* With `wrapped` the value is below 2p, and it is at least p if 19 more would overflow. */
  uint64_t wrapped = 19 * carry_through(limb, limb, 0);
  carry_through(limb, limb, wrapped + 19 * carry_through(unused, limb, wrapped + 19));

  wipe_bytes(out, sizeof *out);
  for (int i = 0; i < FIELD_LIMBS; i++) {
    number_set_bits(out, limb_offset(i), limb[i]);
  }
}
