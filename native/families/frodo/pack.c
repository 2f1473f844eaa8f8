#include "pack.h"
#include "simd/simd.h"

/*
 * Eight entries fill `width` bytes. The first four lie within the first eight of those bytes and
 * the others within the last eight, so two overlapping big-endian words cover them.
 */

/* At 16 bits, packing and unpacking both swap the bytes of each entry. Returns how many it did. */
static size_t swap_whole_vectors(void *out, const void *in, size_t count, size_t width) {
  size_t done = 0;
  for (; width == 16 && done + LANES16 <= count; done += LANES16) {
    vec v = vec_load((const uint8_t *)in + 2 * done);
    vec_store((uint8_t *)out + 2 * done, vec_or(vec_shl16(v, 8), vec_shr16(v, 8)));
  }
  return done;
}

INLINE uint64_t join_four(const uint16_t *entries, size_t width) {
  uint64_t joined = 0;
  UNROLL
  for (int i = 0; i < 4; i++) {
    joined = joined << width | (entries[i] & ((1u << width) - 1));
  }
  return joined;
}

INLINE void split_four(uint16_t *entries, uint64_t joined, size_t width) {
  UNROLL
  for (int i = 3; i >= 0; i--) {
    entries[i] = (uint16_t)(joined & ((1u << width) - 1));
    joined >>= width;
  }
}

NOINLINE void frodo_pack(uint8_t *bytes, const uint16_t *entries, size_t count, size_t width) {
  ASSERT(count % 8 == 0 && width > 8 && width <= 16);
  for (size_t i = swap_whole_vectors(bytes, entries, count, width); i < count; i += 8) {
    uint8_t *group = bytes + i / 8 * width;
    uint64_t first = join_four(entries + i, width), second = join_four(entries + i + 4, width);
    /* Two shifts, since one could be by 64. */
    uint64_t tail = first << 1 << (4 * width - 1) | second;
    store64(group, __builtin_bswap64(first << (64 - 4 * width)));
    store64(group + width - 8, __builtin_bswap64(tail));
  }
}

NOINLINE void frodo_unpack(uint16_t *entries, const uint8_t *bytes, size_t count, size_t width) {
  ASSERT(count % 8 == 0 && width > 8 && width <= 16);
  for (size_t i = swap_whole_vectors(entries, bytes, count, width); i < count; i += 8) {
    const uint8_t *group = bytes + i / 8 * width;
    split_four(entries + i, __builtin_bswap64(load64(group)) >> (64 - 4 * width), width);
    split_four(entries + i + 4, __builtin_bswap64(load64(group + width - 8)), width);
  }
}
