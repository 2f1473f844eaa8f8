/*
 * Hashes of one mode and the same lengths, which belong to different calls. They are collected until
 * they fill every lane, and then run in step. The schedule depends only on lengths and their number.
 */
#ifndef LATTICE_KECCAK_GROUP_H
#define LATTICE_KECCAK_GROUP_H

#include "keccak_step.h"

typedef struct {
  keccak_mode mode;
  size_t input_length, output_length, count;
  const uint8_t *inputs[STEP_LANES];
  uint64_t tails[STEP_LANES];
  uint8_t *outputs[STEP_LANES];
} keccak_group;

/* `output_length` is a positive multiple of 8. */
INLINE void keccak_group_start(keccak_group *group, keccak_mode mode, size_t output_length,
                               size_t input_length) {
  group->mode = mode;
  group->input_length = input_length;
  group->output_length = output_length;
  group->count = 0;
}

/*
 * Adds a hash. Its whole words are read from `input`, at any time until the group is finished. Its
 * last `input_length % 8` bytes are those of `tail`, whose other bytes are zero.
 */
void keccak_group_add(keccak_group *group, uint8_t *output, const uint8_t *input, uint64_t tail);

/* Runs the hashes that are still waiting. */
void keccak_group_finish(keccak_group *group);

#endif
