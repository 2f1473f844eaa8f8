#include "families/akcn/e8.h"
#include "families/newhope/reconcile.h"
#include "families/newhope/repetition.h"
#include "words.h"

/* Parameter 3 counts records of v, a hint and 32 bytes, which hold the dither and get the key. */
PROBE(reconcile) {
  const ring *r = ring_from_parameters(buffer);
  for (int16_t *v = DATA; v < DATA + (2 * r->n + 16) * PARAMETER(3); v += 2 * r->n + 16) {
    int16_t *hint = v + r->n;
    uint8_t *bits = (uint8_t *)(hint + r->n);
    if (PARAMETER(4)) {
      reconcile_hint(r, hint, v, bits);
    }
    reconcile_key(r, bits, v, hint);
  }
  return 0;
}

/* Parameter 3 counts polynomials. Each one's start becomes its message. */
PROBE(decode) {
  const ring *r = ring_from_parameters(buffer);
  for (int16_t *poly = DATA; poly < DATA + r->n * PARAMETER(3); poly += r->n) {
    uint8_t message[RING_MAX_N / 16] = {0};
    (PARAMETER(4) ? e8_decode : repetition_decode)(r, message, poly);
    copy_bytes(poly, message, sizeof message);
  }
  return 0;
}
