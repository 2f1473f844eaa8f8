/*
 * Not a KEM: a stand-in that takes X25519's place and commits the fault that its parameter names.
 * Each check runs it, to show that the check can fail.
 */
#include "api/construction.h"
#include "api/hash.h"
#include "bytes.h"

#define BYTES 32
#define DEEP_BYTES 4096
#define LOWER_16 "0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15"
#define UPPER_16 "16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31"

/* Mirrored in ../support/planted.ts. */
typedef enum {
  NONE,
  BRANCH,
  SELECT,
  ADDRESS,
  LENGTH,
  CALLEE,
  DIVISION,
  DECLASSIFIED_SECRET,
  VERDICT,
  DEEP_STACK,
  SCRATCH_COPY,
  OVERREAD,
  DIRTY_SLACK,
  SIGNED_OVERFLOW,
  OUT_OF_RANGE,
  DIVERGENCE,
  FULL_REGISTERS,
  TABLE_WRITE,
  MASKED_LOAD,
  SUBNORMAL,
} fault;

typedef struct {
  fault fault;
  uint8_t scratch[256];
} planted;

static NOINLINE void set_one(volatile uint8_t *byte) {
  *byte = 1;
}

static NOINLINE void set_two(volatile uint8_t *byte) {
  *byte = 2;
}

static NOINLINE void copy_deep(const uint8_t *secret) {
  copy_bytes(STACK_ARRAY(uint8_t, opaque(DEEP_BYTES)), secret, BYTES);
}

/* It names as changed only those that some ABI has a function keep. */
static NOINLINE void fill_registers(void) {
#ifdef __AVX512VL__
  __asm__ volatile(".irp n," UPPER_16 "\n vpternlogd $255, %ymm0, %ymm0, %ymm\\n\n.endr\n"
                   ".irp n,0,1,2,3,4,5,6,7\n kxnorq %k0, %k0, %k\\n\n.endr");
#endif
#ifdef __AVX2__
  __asm__ volatile(".irp n," LOWER_16 "\n vpcmpeqd %%ymm0, %%ymm0, %%ymm\\n\n.endr"
                   :
                   :
                   : "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14",
                     "xmm15");
#elif defined(__aarch64__)
  __asm__ volatile(".irp n," LOWER_16 "," UPPER_16 "\n movi v\\n\\().16b, #255\n.endr"
                   :
                   :
                   : "v8", "v9", "v10", "v11", "v12", "v13", "v14", "v15");
#endif
}

static NOINLINE void misbehave(const planted *p, uint8_t *out, const uint8_t *secret) {
  uint8_t local[BYTES];
  volatile uint8_t sink = 0;
  volatile int32_t large = INT32_MAX;
  copy_bytes(local, secret, BYTES);
  copy_bytes(out, secret, BYTES);
  switch (p->fault) {
  case BRANCH:
    if (secret[0] & 1) {
      set_one(&sink);
    }
    break;
  case SELECT:
    sink = secret[0] & 1 ? 3 : 200;
    break;
  case ADDRESS:
    out[0] ^= p->scratch[secret[0]];
    break;
  case LENGTH:
    wipe_bytes(local, secret[0] & (BYTES - 1));
    break;
  case CALLEE:
    ((void (*[])(volatile uint8_t *)){set_one, set_two})[opaque(secret[0] & 1)](&sink);
    break;
  case DIVISION:
    sink = (uint8_t)(secret[0] / opaque(3));
    break;
  case DECLASSIFIED_SECRET:
    declassify(local, BYTES);
    break;
  case VERDICT:
    (void)reveal(nonzero_mask(secret[0] & 1));
    break;
  case DEEP_STACK:
    copy_deep(secret);
    break;
  case SCRATCH_COPY:
    copy_bytes((uint8_t *)p->scratch, secret, BYTES);
    break;
  case OVERREAD:
    sink = secret[BYTES + KEM_SLACK_BYTES];
    break;
  case DIRTY_SLACK:
    out[BYTES] = 1;
    break;
  case SIGNED_OVERFLOW:
    large = large + secret[0];
    break;
  case OUT_OF_RANGE:
    ASSERT(secret[0] < 128);
    break;
  case DIVERGENCE:
#ifdef __AVX2__
    out[0] ^= secret[1] == 0xff;
#endif
    break;
  case FULL_REGISTERS:
    fill_registers();
    break;
  case MASKED_LOAD:
#ifdef __AVX512VL__
    __asm__ volatile("kmovb %0, %%k1\n vmovdqu32 %1, %%ymm0 %{%%k1%}"
                     :
                     : "m"(secret[0]), "m"(p->scratch)
                     : "k1", "xmm0");
#endif
    break;
  case SUBNORMAL:
#ifdef __wasm_simd128__
  {
    typedef double doubles __attribute__((vector_size(16)));
    volatile doubles tiny = {0, 0x1p-1074};
    tiny = tiny + tiny;
  }
#endif
  break;
  case TABLE_WRITE:
  case NONE:
    break;
  }
}

/* The fuzzer tries every hash, and a build without HPKE's kernels would trap. */
void hpke_kernel(uint8_t *io, kem_hash_name name, size_t input_length, size_t output_length) {
  (void)io, (void)name, (void)input_length, (void)output_length;
}

static void setup(void *scheme, kem_sizes *sizes, const uint16_t *parameters) {
  ((planted *)scheme)->fault = parameters[0];
  *sizes =
      (kem_sizes){BYTES, BYTES, BYTES, BYTES, BYTES, BYTES, BYTES, BYTES, DEEP_BYTES / 2, BYTES};
}

static void generate(const void *scheme, uint8_t *public_key, void *prepared, const uint8_t *seed) {
  wipe_bytes(public_key, BYTES);
  misbehave(scheme, prepared, seed);
}

static kem_status prepare(const void *scheme, void *prepared, const uint8_t *key) {
  (void)scheme;
  copy_bytes(prepared, key, BYTES);
  return KEM_OK;
}

static void export_secret(const void *scheme, uint8_t *secret_key, const void *prepared) {
  misbehave(scheme, secret_key, prepared);
}

static void export_public(const void *scheme, uint8_t *public_key, const void *prepared) {
  misbehave(scheme, public_key, prepared);
  wipe_bytes(public_key, BYTES);
}

static kem_status encapsulate(const void *scheme, uint8_t *ciphertext, uint8_t *shared_secret,
                              const uint8_t *public_key, const uint8_t *coins) {
  copy_bytes(ciphertext, public_key, BYTES);
  misbehave(scheme, shared_secret, coins);
  return KEM_OK;
}

static kem_status encapsulate_prepared(const void *scheme, uint8_t *ciphertext,
                                       uint8_t *shared_secret, const void *prepared,
                                       const uint8_t *coins) {
  return encapsulate(scheme, ciphertext, shared_secret, prepared, coins);
}

static kem_status decapsulate(const void *scheme, uint8_t *shared_secret, const uint8_t *ciphertext,
                              const void *prepared) {
  (void)ciphertext;
  misbehave(scheme, shared_secret, prepared);
  return KEM_OK;
}

static void precompute(const void *scheme, void *table, const uint8_t *public_key) {
  prepare(scheme, table, public_key);
}

static void use_table(const planted *p, const void *table, const uint8_t *secret) {
  if (p->fault == TABLE_WRITE) {
    copy_bytes((void *)table, secret, BYTES);
  }
}

static void generate_precomputed(const void *scheme, uint8_t *public_key, void *prepared,
                                 const uint8_t *seed, const void *table) {
  use_table(scheme, table, seed);
  generate(scheme, public_key, prepared, seed);
}

static kem_status encapsulate_precomputed(const void *scheme, uint8_t *ciphertext,
                                          uint8_t *shared_secret, const void *prepared,
                                          const uint8_t *coins, const void *table) {
  (void)prepared;
  kem_status status = encapsulate(scheme, ciphertext, shared_secret, table, coins);
  use_table(scheme, table, coins);
  return status;
}

static kem_status decapsulate_precomputed(const void *scheme, uint8_t *shared_secret,
                                          const uint8_t *ciphertext, const void *prepared,
                                          const void *table) {
  use_table(scheme, table, prepared);
  return decapsulate(scheme, shared_secret, ciphertext, prepared);
}

const kem_construction x25519_construction = {
    .scheme_bytes = sizeof(planted),
    .setup = setup,
    .generate = generate,
    .prepare_public = prepare,
    .prepare_secret = prepare,
    .export_secret = export_secret,
    .encapsulate = encapsulate,
    .encapsulate_prepared = encapsulate_prepared,
    .decapsulate = decapsulate,
    .export_public = export_public,
    .precompute = precompute,
    .generate_precomputed = generate_precomputed,
    .encapsulate_precomputed = encapsulate_precomputed,
    .decapsulate_precomputed = decapsulate_precomputed,
};
