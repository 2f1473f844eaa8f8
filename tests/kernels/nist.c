/* Each probe works through records in place. `argument` is 2^16 * their count + the curve's bits. */
#include "families/nist-hybrid/bare_nist.h"
#include "probe/probe.h"

static bare_nist_scheme scheme;
static kem_sizes sizes;

/* Sets up the curve, and returns the count. */
static uint32_t start(uint32_t argument) {
  const uint16_t bits = (uint16_t)argument;
  bare_nist_construction.setup(&scheme, &sizes, &bits);
  return argument >> 16;
}

typedef struct {
  uint8_t coins[128], peer[128];
  uint8_t status[32], point[128], secret[64];
} encapsulation;

/* Also checks that every other way to the same results gives them. */
PROBE(encapsulations) {
  uint32_t count = start(argument);
  static limb_rows table[NIST_TABLE_BYTES(384) / sizeof(limb_rows)];
  const kem_construction *kem = &bare_nist_construction;
  for (encapsulation *e = (encapsulation *)buffer; count--; e++) {
    uint8_t point[128] ALIGNED, secret[64] ALIGNED, key[128] ALIGNED;
    kem_status status = kem->encapsulate(&scheme, e->point, e->secret, e->peer, e->coins);
    e->status[0] = (uint8_t)status;
    if (status == KEM_NO_SCALAR) {
      continue;
    }
    kem->generate(&scheme, point, key, e->coins);
    CHECK(kem->decapsulate(&scheme, secret, e->peer, key) ==
          (status ? KEM_CIPHERTEXT_OFF_CURVE : KEM_OK));
    CHECK(kem->prepare_public(&scheme, key, e->peer) == status);
    if (status != KEM_OK) {
      continue;
    }
    CHECK(!bytes_differ(point, e->point, sizes.ciphertext));
    CHECK(!bytes_differ(secret, e->secret, sizes.shared_secret));
    wipe_bytes(secret, sizeof secret);
    kem->precompute(&scheme, table, e->peer);
    CHECK(kem->encapsulate_precomputed(&scheme, point, secret, key, e->coins, table) == KEM_OK);
    CHECK(!bytes_differ(secret, e->secret, sizes.shared_secret));
  }
  return 0;
}

/* (0, 0) stands for the point at infinity. */
static void read_point(nist_point *out, const number xy[2]) {
  if (!nist_point_from_affine(&scheme.curve, out, xy)) {
    wipe_bytes(out, sizeof *out);
    out->limb[0][1] = 1;
  }
}

/* Records of two points, which their sum and difference replace. */
PROBE(sums) {
  uint32_t count = start(argument);
  for (number *record = (number *)buffer; count--; record += 4) {
    nist_point sum, difference, q;
    read_point(&sum, record);
    read_point(&difference, record);
    read_point(&q, record + 2);
    nist_point_add(&scheme.curve, &sum, &q);
    nist_point_negate_if(&scheme.curve, &q, ~0u);
    nist_point_add(&scheme.curve, &difference, &q);
    nist_point_to_affine(&scheme.curve, record, &sum);
    nist_point_to_affine(&scheme.curve, record + 2, &difference);
  }
  return 0;
}

/* Records of two elements' limbs, whose product's limbs replace the first. A record to a lane. */
PROBE(products) {
  uint32_t count = start(argument);
  const nist_field *field = &scheme.curve.field;
  for (uint32_t (*four)[2][16] = (void *)buffer; count >= 4; count -= 4, four += 4) {
    nist_quad a, b;
    for (int i = 0; i < field->limb_count; i++) {
      a.limb[i] = (limbs){four[0][0][i], four[1][0][i], four[2][0][i], four[3][0][i]};
      b.limb[i] = (limbs){four[0][1][i], four[1][1][i], four[2][1][i], four[3][1][i]};
    }
    nist_multiply(field, &a, &a, &b, 4);
    for (int i = 0; i < field->limb_count; i++) {
      for (int lane = 0; lane < 4; lane++) {
        CHECK(a.limb[i][lane] <= NIST_LIMB_MASK);
        four[lane][0][i] = (uint32_t)a.limb[i][lane];
      }
    }
  }
  return 0;
}

PROBE(inverses) {
  uint32_t count = start(argument);
  for (number *x = (number *)buffer; count--; x++) {
    invert_modulo(x, &scheme.curve.field.p);
  }
  return 0;
}
