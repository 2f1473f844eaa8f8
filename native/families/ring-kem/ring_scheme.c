#include "ring_scheme.h"
#include "bytes.h"

size_t prefix_input(const ring_scheme *s, uint8_t *out, hash_role role, const uint8_t *input,
                    size_t length) {
  size_t prefix = s->domain ? 2 : role < ROLE_NOISE ? 1 : 0;
  out[0] = (uint8_t)role;
  out[1] = s->domain;
  copy_bytes(out + prefix, input, length);
  return prefix + length;
}

NOINLINE void role_hash(const ring_scheme *s, uint8_t *out, size_t out_length, hash_role role,
                        const uint8_t *input, size_t length) {
  uint8_t *prefixed = STACK_ARRAY(uint8_t, MAX_PREFIX_BYTES + length);
  keccak_hash(SHAKE256, out, out_length, prefixed, prefix_input(s, prefixed, role, input, length));
}
