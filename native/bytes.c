#include "bytes.h"
#include "simd/simd.h"

void copy_bytes(void *out, const void *in, size_t length) {
  uint8_t *to = out;
  const uint8_t *from = in;
  size_t i = 0;
  for (; i + VEC_BYTES <= length; i += VEC_BYTES) {
    vec_store(to + i, vec_load(from + i));
  }
  for (; i < length; i++) {
    to[i] = from[i];
  }
}

void wipe_bytes(void *bytes, size_t length) {
#ifdef __wasm__
  __builtin_memset(bytes, 0, length); /* one memory.fill instruction */
#else
  uint8_t *to = bytes;
  size_t i = 0;
  for (; i + 4 * VEC_BYTES <= length; i += 4 * VEC_BYTES) {
    UNROLL
    for (size_t j = 0; j < 4; j++) {
      vec_store(to + i + j * VEC_BYTES, vec_zero());
    }
  }
  for (; i < length; i++) {
    to[i] = 0;
  }
#endif
  __asm__ volatile("" : : "r"(bytes) : "memory");
}

uint32_t bytes_differ(const uint8_t *a, const uint8_t *b, size_t length) {
  vec differences = vec_zero();
  size_t i = 0;
  for (; i + VEC_BYTES <= length; i += VEC_BYTES) {
    differences = vec_or(differences, vec_xor(vec_load(a + i), vec_load(b + i)));
  }
  /* A lane or its negation is negative unless the lane is zero. */
  uint32_t any = vec_sign_bits16(vec_or(differences, vec_sub16(vec_zero(), differences)));
  for (; i < length; i++) {
    any |= a[i] ^ b[i];
  }
  return nonzero_mask(any);
}

void copy_bytes_if(uint32_t mask, uint8_t *out, const uint8_t *in, size_t length) {
  mask = opaque(mask);
  for (size_t i = 0; i < length; i++) {
    out[i] ^= (uint8_t)(mask & (out[i] ^ in[i]));
  }
}

/* Weak, so that a checking harness can link its own. */
__attribute__((weak)) NOINLINE void declassify(void *bytes, size_t length) {
  __asm__ volatile("" : : "r"(bytes), "r"(length) : "memory");
}
