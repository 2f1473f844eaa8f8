/*
 * Steps of the ring schemes. `setup` leaves a `workspace` in the buffer, and every other probe
 * takes that as its input and repeats one step `argument` times. Transforms are repeated in place,
 * outside their input ranges: their time does not depend on the values.
 */
#include "../../tests/kernels/probe/probe.h"
#include "families/newhope/reconcile.h"
#include "hash/chacha20.h"
#include "ring/ntt.h"
#include "ring/product.h"
#include "sample/binomial.h"
#include "sample/uniform.h"

#define USENIX_ETA 16

typedef struct {
  uint16_t n, q, natural_root; /* from the caller; a root of 0 selects FIPS 203's order */
  ring ring;
  product_tables product;
  uniform uniform;
  binomial noise;
  int16_t a[RING_MAX_N + POLY_SLACK] ALIGNED, b[RING_MAX_N + POLY_SLACK] ALIGNED;
  uint8_t random[RING_MAX_N * USENIX_ETA / 4 + BINOMIAL_SLACK] ALIGNED;
  uint8_t seed[32] ALIGNED;
} workspace;

#define STEP(name, ...)                                                                            \
  PROBE(name) {                                                                                    \
    workspace *w = (workspace *)buffer;                                                            \
    const ring *r = &w->ring;                                                                      \
    for (uint32_t i = 0; i < argument; i++) {                                                      \
      __VA_ARGS__                                                                                  \
    }                                                                                              \
    return 0;                                                                                      \
  }

PROBE(setup) {
  workspace *w = (workspace *)buffer;
  if (w->natural_root) {
    ring_setup_natural(&w->ring, w->n, w->q, w->natural_root);
  } else {
    ring_setup(&w->ring, w->n, w->q);
  }
  product_setup(&w->product, &w->ring);
  uniform_setup(&w->uniform, &w->ring, 16);
  binomial_setup(&w->noise, USENIX_ETA);
  return sizeof *w;
}

/* A new seed each time, or the processor would learn which candidates are rejected. */
STEP(generate_a, {
  __builtin_memcpy(w->seed, &i, sizeof i);
  sample_uniform_vartime(&w->uniform, w->a, r->n, w->seed, sizeof w->seed);
})

STEP(forward_transform, { ntt_forward_noise(r, w->a); })

STEP(inverse_transform, { ntt_inverse(r, w->a); })

STEP(noise, {
  chacha20_stream(w->random, binomial_bytes(&w->noise, r->n), w->seed, i);
  sample_binomial(&w->noise, w->a, w->random, r->n);
})

STEP(help_reconcile, {
  chacha20_stream(w->random, RECONCILE_KEY_BYTES, w->seed, i);
  reconcile_hint(r, w->b, w->a, w->random);
})

STEP(reconcile, { reconcile_key(r, w->random, w->a, w->b); })

STEP(whole_product, {
  ntt_forward(r, w->a);
  ntt_forward(r, w->b);
  ring_multiply(r, &w->product, w->a, w->a, w->b);
  ntt_inverse(r, w->a);
})
