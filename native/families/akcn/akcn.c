/* AKCN-E8 (Jin, Shen and Zhao): the ring KEM with the E8 lattice code. */
#include "e8.h"
#include "families/ring-kem/ring_kem.h"

static void setup(void *scheme, kem_sizes *sizes, const uint16_t *parameters) {
  ring_kem_setup(scheme, sizes, parameters, (message_code){e8_add, e8_decode});
}

const kem_construction akcn_e8_construction = RING_KEM_CONSTRUCTION(setup);
