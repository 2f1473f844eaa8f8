/* The one copy of each product, where they are not inlined. */
#include "products.h"

#if GROUP_LANES < 4
#include "products_32.h"
#endif
