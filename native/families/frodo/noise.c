#include "noise.h"
#include "simd/simd.h"

NOINLINE void frodo_sample(const frodo_parameters *set, uint16_t *samples, const uint16_t *uniform,
                           size_t count) {
  ASSERT(count % 16 == 0);
  size_t threshold_count = set->threshold_count;
  vec thresholds[MAX_THRESHOLDS];
  for (size_t t = 0; t < threshold_count; t++) {
    thresholds[t] = vec_splat16(set->thresholds[t]);
  }
  for (size_t i = 0; i < count; i += LANES16) {
    vec word = vec_load(uniform + i), level = vec_shr16(word, 1), magnitude = vec_zero();
    for (size_t t = 0; t < threshold_count; t++) {
      magnitude = vec_sub16(magnitude, vec_less16(thresholds[t], level));
    }
    vec negative = vec_sign16(vec_shl16(word, 15));
    vec_store(samples + i, vec_sub16(vec_xor(magnitude, negative), negative));
  }
}
