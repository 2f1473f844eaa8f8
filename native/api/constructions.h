/* Every construction, in the order of `Construction` in src/families/constructions.ts. */
#ifndef LATTICE_CONSTRUCTIONS_H
#define LATTICE_CONSTRUCTIONS_H

#define EACH_CONSTRUCTION(X)                                                                       \
  X(newhope_usenix_construction)                                                                   \
  X(newhope_construction)                                                                          \
  X(akcn_e8_construction)                                                                          \
  X(frodo_construction)                                                                            \
  X(frodo_kem_construction)                                                                        \
  X(ml_kem_construction)                                                                           \
  X(x_wing_construction)                                                                           \
  X(x25519_ml_kem_construction)                                                                    \
  X(x25519_construction)                                                                           \
  X(nist_hybrid_construction)

#endif
