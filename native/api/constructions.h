/*
 * Every construction, in the order of `Construction` in src/families/constructions.ts. Beside each
 * is the size of its batches: so many calls take about a quarter of a millisecond in the addon, which
 * is several times what it costs to hand them to another thread.
 */
#ifndef LATTICE_CONSTRUCTIONS_H
#define LATTICE_CONSTRUCTIONS_H

#define EACH_CONSTRUCTION(X)                                                                       \
  X(newhope_usenix_construction, 16)                                                               \
  X(newhope_construction, 16)                                                                      \
  X(akcn_e8_construction, 16)                                                                      \
  X(frodo_construction, 1)                                                                         \
  X(frodo_kem_construction, 1)                                                                     \
  X(ml_kem_construction, 64)                                                                       \
  X(x_wing_construction, 16)                                                                       \
  X(x25519_ml_kem_construction, 16)                                                                \
  X(x25519_construction, 32)                                                                       \
  X(nist_hybrid_construction, 2)

#endif
