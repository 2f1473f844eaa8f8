#include "keccak_group.h"

/* XORs `count` words of each lane's input, from byte `at` on, into the start of the state. */
INLINE void absorb_lanes(step_words state[25], const uint8_t *const inputs[STEP_LANES], size_t at,
                         size_t count) {
  step_words block[SHAKE128_RATE / 8];
  size_t i = 0;
#if WORD_LANES > 1
  for (; i + WORD_LANES <= count; i += WORD_LANES) {
    UNROLL
    for (size_t lane = 0; lane < STEP_LANES; lane += 2) {
      vec even = vec_load(inputs[lane] + at + 8 * i), odd = vec_load(inputs[lane + 1] + at + 8 * i);
      vec_store_halves((uint64_t *)&block[i] + lane, 2 * sizeof *block, vec_zip_low64(even, odd));
      vec_store_halves((uint64_t *)&block[i + 1] + lane, 2 * sizeof *block,
                       vec_zip_high64(even, odd));
    }
  }
#endif
  for (; i < count; i++) {
    UNROLL
    for (size_t lane = 0; lane < STEP_LANES; lane++) {
      ((uint64_t *)&block[i])[lane] = load64(inputs[lane] + at + 8 * i);
    }
  }
  for (i = 0; i < count; i++) {
    state[i] ^= block[i];
  }
}

NOINLINE WIDE void keccak_group_finish(keccak_group *group) {
  if (!group->count) {
    return;
  }
  const size_t rate = keccak_rate(group->mode), length = group->output_length;
  step_words state[25] __attribute__((aligned(sizeof(step_words)))), tails;
  const uint8_t *inputs[STEP_LANES];
  uint8_t *outputs[STEP_LANES];
  UNROLL
  for (size_t lane = 0; lane < STEP_LANES; lane++) {
    size_t hash = smaller(lane, group->count - 1); /* Spare lanes repeat the last one. */
    inputs[lane] = group->inputs[hash];
    outputs[lane] = group->outputs[hash];
    ((uint64_t *)&tails)[lane] = group->tails[hash];
  }
  group->count = 0;
  UNROLL
  for (size_t i = 0; i < 25; i++) {
    state[i] = (step_words){0};
  }

  size_t left = group->input_length;
  for (;; left -= rate) {
    absorb_lanes(state, inputs, group->input_length - left, smaller(left, rate) / 8);
    if (left < rate) {
      break;
    }
    permute_in_step(state);
  }
  state[left / 8] ^= tails ^ (uint64_t)(group->mode >> 8) << 8 * (left % 8);
  state[rate / 8 - 1] ^= (uint64_t)1 << 63;

  squeeze_in_step(outputs, state, rate, length);
}

void keccak_group_add(keccak_group *group, uint8_t *output, const uint8_t *input, uint64_t tail) {
  group->inputs[group->count] = input;
  group->tails[group->count] = tail;
  group->outputs[group->count] = output;
  if (++group->count == STEP_LANES) {
    keccak_group_finish(group);
  }
}
