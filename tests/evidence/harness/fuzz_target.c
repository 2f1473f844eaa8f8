/*
 * A libFuzzer target that makes every call on both the AVX2 and the portable kernels, and aborts if
 * they differ. Random bytes are almost never a well-formed key, so an input edits a genuine one.
 */
#include "guarded.h"

/* The portable build of harness.c and guarded.c, whose symbols ../support/fuzzer.ts renames. */
kem_context *portable_new_context(const scheme_row *row);
kem_status portable_run_guarded(kem_context *context, const kem_call *call);

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t length);

#define MAX_SCHEMES 256

typedef enum { SEED, COINS, PUBLIC_KEY, SECRET_KEY, CIPHERTEXT, TARGETS } target;

/* The start of an input. The rest is a patch, to be written once or repeated to the end. */
typedef struct {
  uint8_t scheme, target, repeats, offset[2];
} edit;

typedef struct {
  uint32_t length;
  uint8_t bytes[MAX_ARGUMENT_BYTES];
} string;

typedef struct {
  scheme_row row;
  kem_context *avx2, *portable;
  string genuine[TARGETS], prepared_secret;
} scheme;

static scheme schemes[MAX_SCHEMES];
static size_t scheme_count;
static const string nothing;
static string unused;

static void require_same(const string *a, const string *b, const char *expectation) {
  require(a->length == b->length && !memcmp(a->bytes, b->bytes, a->length), expectation);
}

static kem_status run(scheme *s, kem_operation operation, const string *in0, const string *in1,
                      string *out0, string *out1) {
  static string portable[2];
  kem_call call = {
      operation, {in0->bytes, in1->bytes}, {in0->length, in1->length}, {out0->bytes, out1->bytes}};
  kem_status status = run_guarded(s->avx2, &call);
  string *avx2[2] = {out0, out1};
  for (size_t i = 0; i < 2; i++) {
    call.output[i] = portable[i].bytes;
    portable[i].length = avx2[i]->length = s->avx2->layouts[operation].output_bytes[i];
  }
  require(portable_run_guarded(s->portable, &call) == status, "one status from both backends");
  for (size_t i = 0; status == KEM_OK && i < 2; i++) {
    require_same(avx2[i], &portable[i], "the same bytes from both backends");
  }
  return status;
}

static void start(scheme *s) {
  static string shared_secret;
  string *genuine = s->genuine;
  s->avx2 = new_context(&s->row);
  s->portable = portable_new_context(&s->row);
  genuine[SEED].length = s->avx2->sizes.seed;
  genuine[COINS].length = s->avx2->sizes.coins;
  run(s, KEM_GENERATE, &genuine[SEED], &nothing, &genuine[PUBLIC_KEY], &s->prepared_secret);
  run(s, KEM_EXPORT_SECRET, &s->prepared_secret, &nothing, &genuine[SECRET_KEY], &unused);
  run(s, KEM_ENCAPSULATE, &genuine[PUBLIC_KEY], &genuine[COINS], &genuine[CIPHERTEXT],
      &shared_secret);
}

static void try_public_key(scheme *s, const string *key, const string *coins) {
  static string prepared, direct[2], indirect[2];
  kem_status status = run(s, KEM_ENCAPSULATE, key, coins, &direct[0], &direct[1]);
  require(run(s, KEM_PREPARE_PUBLIC, key, &nothing, &prepared, &unused) == status,
          "one verdict on a public key, imported or not");
  if (status == KEM_OK) {
    run(s, KEM_ENCAPSULATE_PREPARED, &prepared, coins, &indirect[0], &indirect[1]);
    for (size_t i = 0; i < 2; i++) {
      require_same(&direct[i], &indirect[i], "one result for a public key, imported or not");
    }
  }
}

static void try_argument(scheme *s, target kind, const string *argument) {
  static string prepared, result;
  switch (kind) {
  case SEED:
    run(s, KEM_GENERATE, argument, &nothing, &result, &prepared);
    run(s, KEM_EXPORT_SECRET, &prepared, &nothing, &result, &unused);
    break;
  case COINS:
    run(s, KEM_ENCAPSULATE, &s->genuine[PUBLIC_KEY], argument, &result, &unused);
    break;
  case PUBLIC_KEY:
    try_public_key(s, argument, &s->genuine[COINS]);
    break;
  case SECRET_KEY:
    if (run(s, KEM_PREPARE_SECRET, argument, &nothing, &prepared, &unused) == KEM_OK) {
      run(s, KEM_EXPORT_SECRET, &prepared, &nothing, &result, &unused);
      run(s, KEM_DECAPSULATE, &s->genuine[CIPHERTEXT], &prepared, &result, &unused);
    }
    break;
  default:
    run(s, KEM_DECAPSULATE, argument, &s->prepared_secret, &result, &unused);
  }
}

int LLVMFuzzerInitialize(int *count, char ***arguments) {
  (void)count;
  (void)arguments;
  const char *path = getenv("FUZZ_SCHEMES");
  FILE *file = path ? fopen(path, "rb") : NULL;
  require(file, "FUZZ_SCHEMES to name a file of rows");
  for (scheme_row row; fread(&row, sizeof row, 1, file) == 1;) {
    require(scheme_count < MAX_SCHEMES, "few enough schemes to number in a byte");
    schemes[scheme_count++].row = row;
  }
  return fclose(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t length) {
  static string argument;
  if (length <= sizeof(edit)) {
    return 0;
  }
  const edit *e = (const edit *)data;
  const uint8_t *patch = data + sizeof *e;
  const size_t patch_length = length - sizeof *e;
  const target kind = e->target % TARGETS;
  scheme *s = &schemes[e->scheme % scheme_count];
  if (!s->avx2) {
    start(s);
  }

  argument.length = s->genuine[kind].length;
  memcpy(argument.bytes, s->genuine[kind].bytes, argument.length);
  size_t offset = (size_t)(e->offset[0] | e->offset[1] << 8) % argument.length;
  size_t room = argument.length - offset;
  for (size_t i = 0; i < (e->repeats & 1 ? room : smaller(room, patch_length)); i++) {
    argument.bytes[offset + i] = patch[i % patch_length];
  }
  try_argument(s, kind, &argument);
  return 0;
}
