/* NewHope as submitted to NIST, and its small moduli: the ring KEM with the repetition code. */
#include "families/ring-kem/ring_kem.h"
#include "repetition.h"

static void setup(void *scheme, kem_sizes *sizes, const uint16_t *parameters) {
  ring_kem_setup(scheme, sizes, parameters, (message_code){repetition_add, repetition_decode});
}

const kem_construction newhope_construction = RING_KEM_CONSTRUCTION(setup);
