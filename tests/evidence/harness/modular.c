/*
 * Probes that try every input of each routine in native/ring/modular.h. The argument is the modulus,
 * with SPOILED added to plant a wrong constant. The checks use no operation of native/simd/.
 */
#include "../../kernels/probe/probe.h"
#include "ring/table_math.h"

#define SPOILED 0x10000
/* Few enough values for the first cache. */
#define BATCH 2048

typedef struct {
  int32_t q;
  uint32_t inverse; /* of q, modulo 2^32 */
  bool spoiled;
  field field;
  modulus mod;
} setting;

static setting setting_for(uint32_t argument) {
  setting s;
  const uint32_t q = argument % SPOILED;
  s.q = (int32_t)q;
  s.spoiled = argument >= SPOILED;
  for (s.inverse = 1; s.inverse * q != 1;) {
    s.inverse *= 2 - q * s.inverse;
  }
  field_setup(&s.field, q);
  modulus_setup(&s.mod, &s.field);
  if (s.spoiled) {
    s.mod.reciprocal = vec_add16(s.mod.reciprocal, vec_splat16(2));
    s.mod.inverse = vec_add16(s.mod.inverse, vec_splat16(1 << 15));
  }
  return s;
}

/*
 * Whether value = k * q modulo 2^32 for some |k| <= most. Callers keep |value| + most * q below
 * 2^32, so that this is an equality of integers.
 */
INLINE bool is_multiple(uint32_t value, uint32_t inverse, uint32_t most) {
  return value * inverse + most <= 2 * most;
}

INLINE int32_t magnitude(int32_t value) {
  return value < 0 ? -value : value;
}

static void count_from(int16_t values[BATCH], int32_t first) {
  for (int32_t i = 0; i < BATCH; i++) {
    values[i] = (int16_t)(first + i);
  }
}

PROBE(reduce_any_value) {
  const setting s = setting_for(argument);
  int16_t a[BATCH], weak[BATCH], full[BATCH];
  for (int32_t first = INT16_MIN; first <= INT16_MAX; first += BATCH) {
    count_from(a, first);
    for (size_t i = 0; i < BATCH; i += LANES16) {
      vec_store(weak + i, reduce(vec_load(a + i), s.mod));
      vec_store(full + i, reduce_fully(vec_load(a + i), s.mod));
    }
    for (size_t i = 0; i < BATCH; i++) {
      CHECK((weak[i] - a[i]) % s.q == 0 && magnitude(weak[i]) < s.q);
      CHECK(magnitude(weak[i]) <= reduce_bound(&s.field, magnitude(a[i])));
      CHECK(full[i] == (a[i] % s.q + s.q) % s.q);
    }
  }
  return 0;
}

static NOINLINE bool twiddle_holds(const setting *s, const int16_t a[BATCH], const twiddle *t,
                                   int32_t w) {
  int16_t results[BATCH];
  for (size_t i = 0; i < BATCH; i += LANES16) {
    vec_store(results + i, mul_twiddle(vec_load(a + i), *t, s->mod));
  }
  uint32_t faults = 0;
  for (size_t i = 0; i < BATCH; i++) {
    faults |= magnitude(results[i]) > s->q * ((1 << 15) + magnitude(a[i])) >> 16;
    faults |= !is_multiple((uint32_t)(results[i] - a[i] * w), s->inverse, 1 << 16);
  }
  return !faults;
}

PROBE(mul_twiddle_by_any_factor) {
  const setting s = setting_for(argument);
  int16_t a[BATCH];
  for (int32_t first = INT16_MIN; first <= INT16_MAX; first += BATCH) {
    count_from(a, first);
    for (int32_t w = 0; w < s.q; w++) {
      twiddle t;
      twiddle_set(&t, &s.field, (uint32_t)w);
      t.scaled = vec_add16(t.scaled, vec_splat16(s.spoiled));
      CHECK(twiddle_holds(&s, a, &t, w));
    }
  }
  return 0;
}

static NOINLINE bool montgomery_holds(const setting *s, const int16_t a[BATCH], int32_t b) {
  int16_t results[BATCH];
  for (size_t i = 0; i < BATCH; i += LANES16) {
    vec_store(results + i, mul_montgomery(vec_load(a + i), vec_splat16(b), s->mod));
  }
  uint32_t faults = 0;
  for (size_t i = 0; i < BATCH; i++) {
    faults |= magnitude(results[i]) > s->q;
    faults |=
        !is_multiple(((uint32_t)results[i] << 16) - (uint32_t)(a[i] * b), s->inverse, 1 << 17);
  }
  return !faults;
}

PROBE(mul_montgomery_by_any_factor) {
  const setting s = setting_for(argument);
  int16_t a[BATCH];
  for (int32_t first = INT16_MIN; first <= INT16_MAX; first += BATCH) {
    count_from(a, first);
    for (int32_t b = -s.q; b <= s.q; b++) {
      CHECK(montgomery_holds(&s, a, b));
    }
  }
  return 0;
}

/* A lane that is within 2^15 * q of x meets the bound, once it is divided by 2^16. */
static NOINLINE bool montgomery32_holds(const setting *s, int32_t first) {
  uint32_t x[BATCH], results[BATCH];
  for (uint32_t i = 0; i < BATCH; i++) {
    x[i] = (uint32_t)first + i;
  }
  for (size_t i = 0; i < BATCH; i += LANES32) {
    vec_store(results + i, reduce_montgomery32(vec_load(x + i), s->mod));
  }
  uint32_t faults = 0;
  for (size_t i = 0; i < BATCH; i++) {
    faults |= (results[i] & 0xffff) | !is_multiple(results[i] - x[i], s->inverse, 1 << 15);
  }
  return !faults;
}

/* Emulating them all would take minutes, and the upper half only passes through a subtraction. */
#ifdef __aarch64__
#define UPPER_STEP 128
#else
#define UPPER_STEP 1
#endif

PROBE(reduce_montgomery32_any_value) {
  const setting s = setting_for(argument);
  for (int32_t upper = -(5 << 12); upper <= 5 << 12; upper += UPPER_STEP) {
    for (int32_t lower = 0; lower < 1 << 16; lower += BATCH) {
      CHECK(montgomery32_holds(&s, upper * (1 << 16) + lower));
    }
  }
  return 0;
}
