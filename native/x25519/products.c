#include "products.h"

#if GROUP_LANES < 4
#include "products_32.h"
#endif

NOINLINE void quad_join(quad *out, const quad_products *products) {
  UNROLL
  for (int i = 0; i < FIELD_LIMBS; i++) {
    out->limb[i] = product_limb(products, i);
  }
}
