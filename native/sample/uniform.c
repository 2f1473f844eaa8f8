#include "uniform.h"

void uniform_fill(uniform *u, const ring *r, uint32_t bits) {
  u->mod = r->mod;
  u->limit = r->field.q * field_quotient(&r->field, 1u << bits);
  static const uint8_t two_bytes[16] = {0, 1, 1, 2, 3, 4, 4, 5, 6, 7, 7, 8, 9, 10, 10, 11};
  u->two_bytes = vec_load_repeated(two_bytes);
  u->to_top = vec_splat32(16 | 1 << 16);
  for (uint32_t accepted = 0; accepted < 256; accepted++) {
    uint16_t *next = u->compact[accepted];
    for (uint32_t rest = accepted; rest; rest &= rest - 1) {
      *next++ = (uint16_t)(0x0100 + 0x0202 * __builtin_ctz(rest));
    }
  }
}

/* Appends the lanes whose bit is set, and returns the new end. */
INLINE int16_t *append(const uniform *u, int16_t *out, vec values, uint32_t accepted) {
  ptrdiff_t lower = accepted & 0xff, upper = accepted >> 8;
  vec pattern = vec_load_halves(u->compact[lower], (upper - lower) * (ptrdiff_t)sizeof *u->compact);
  vec_store_halves(out, 2 * __builtin_popcount(accepted & 0xff), vec_swizzle(values, pattern));
  return out + __builtin_popcount(accepted);
}

NOINLINE int16_t *uniform_accept_twelves(const uniform *u, int16_t *out, const int16_t *end,
                                         const uint8_t *block) {
  const vec two_bytes = u->two_bytes, to_top = u->to_top;
  const vec limit = vec_splat16((int)u->limit);
  for (size_t i = 0; i < SHAKE128_RATE && out < end; i += 12 * VEC_HALVES) {
    vec candidates =
        vec_shr16(vec_mul16(vec_swizzle(vec_load_halves(block + i, 12), two_bytes), to_top), 4);
    out = append(u, out, candidates, vec_sign_bits16(vec_sub16(candidates, limit)));
  }
  return out;
}

NOINLINE int16_t *uniform_accept_sixteens(const uniform *u, int16_t *out, const int16_t *end,
                                          const uint8_t *block) {
  const modulus mod = u->mod;
  const vec limit = vec_splat16((int)u->limit), top_bit = vec_splat16(0x8000);
  for (size_t i = 0; i < SHAKE128_RATE && out < end; i += VEC_BYTES) {
    vec candidates = vec_load(block + i);
    uint32_t accepted =
        vec_sign_bits16(vec_less16(vec_xor(candidates, top_bit), vec_xor(limit, top_bit)));
    if (i + VEC_BYTES > SHAKE128_RATE) {
      accepted &=
          (1u << SHAKE128_RATE % VEC_BYTES / 2) - 1; /* the other lanes are past the block */
    }
    out = append(u, out, reduce_candidates(candidates, limit, mod), accepted);
  }
  return out;
}

/* What the last vector wrote past the end depends on its width, and keys must not. */
INLINE void clear_surplus(int16_t *end) {
  vec_store(end, vec_zero());
}

NOINLINE void sample_uniform_vartime(const uniform *u, int16_t *out, size_t count,
                                     const uint8_t *input, size_t input_length) {
  uint64_t state[25];
  keccak_absorb(state, SHAKE128, input, input_length);
  int16_t *end = out + count;
  while (out < end) {
    keccak_permute(state);
    out = u->accept(u, out, end, (const uint8_t *)state);
  }
  clear_surplus(end);
}

bool sample_uniform_from_blocks_vartime(const uniform *u, int16_t *out, size_t count,
                                        const uint8_t *stream, size_t blocks) {
  int16_t *end = out + count;
  for (size_t block = 0; block < blocks; block++) {
    out = u->accept(u, out, end, stream + block * SHAKE128_RATE);
  }
  clear_surplus(end);
  return out >= end;
}
