/*
 * NewHope's error reconciliation (Alkim, Ducas, Pöppelmann and Schwabe, 2016, section 5 and
 * appendix C). Key bit i comes from the d = n / 256 coefficients v[i + 256j]. q is 12289, and
 * 0 <= v < q.
 */
#ifndef LATTICE_RECONCILE_H
#define LATTICE_RECONCILE_H

#include "ring/ring.h"

#define RECONCILE_Q 12289
#define RECONCILE_KEY_BYTES 32

/*
 * HelpRec: gives each coefficient a hint of 0 to 3. `dither` has its secret bit b for each key bit.
 */
void reconcile_hint(const ring *r, int16_t *hint, const int16_t *v,
                    const uint8_t dither[RECONCILE_KEY_BYTES]);

/* Rec(v, hint) = Decode(v / q - B * hint / 4), for each key bit. */
void reconcile_key(const ring *r, uint8_t key[RECONCILE_KEY_BYTES], const int16_t *v,
                   const int16_t *hint);

#endif
