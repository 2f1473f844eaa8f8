#include "keccak_step.h"

#ifdef WIDE_LANES
#define KECCAK_WORD wide_words
#define KECCAK_ROTL(w, count) ((w) << (count) | (w) >> (64 - (count)))
#include "keccak_rounds.h"

NOINLINE WIDE void permute_in_step(wide_words state[25]) {
  permute_in_variables(state);
}
#endif
