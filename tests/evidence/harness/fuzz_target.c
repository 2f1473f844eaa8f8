/*
 * A libFuzzer target that makes every call on every backend, and aborts if they differ. Random
 * bytes are almost never a well-formed key, so an input edits a genuine one.
 */
#include "harness.h"

/* ../support/fuzzer.ts defines EACH_BACKEND, and puts each one's name before its symbols. */
#define DECLARE(name)                                                                              \
  kem_instance name##_new_instance(const scheme_row *row);                                         \
  kem_status name##_run_guarded(kem_instance kem, const kem_call *call);
EACH_BACKEND(DECLARE)

#define FUNCTIONS(name) {name##_new_instance, name##_run_guarded},
static const struct {
  kem_instance (*new_instance)(const scheme_row *row);
  kem_status (*run)(kem_instance kem, const kem_call *call);
} backends[] = {EACH_BACKEND(FUNCTIONS)};

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t length);

#define BACKENDS (sizeof backends / sizeof *backends)
#define MAX_SCHEMES 256
#define MAX_DIGEST_BYTES 512

typedef enum { SEED, COINS, PUBLIC_KEY, SECRET_KEY, CIPHERTEXT, HASH_INPUT } target;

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
  kem_instance on[BACKENDS];
  string genuine[HASH_INPUT], prepared_secret;
} scheme;

static scheme schemes[MAX_SCHEMES];
static size_t scheme_count;
static const string nothing;
static string unused;

static void require_same(const string *a, const string *b, const char *expectation) {
  require(a->length == b->length && !memcmp(a->bytes, b->bytes, a->length), expectation);
}

static kem_status run_everywhere(const scheme *s, kem_call call, string *out0, string *out1) {
  static string others[2];
  string *first[2] = {out0, out1};
  for (size_t i = 0; i < 2; i++) {
    call.output[i] = first[i]->bytes;
    others[i].length = first[i]->length = call.output_bytes[i];
  }
  const kem_status status = backends[0].run(s->on[0], &call);
  call.output[0] = others[0].bytes;
  call.output[1] = others[1].bytes;
  for (size_t b = 1; b < BACKENDS; b++) {
    require(backends[b].run(s->on[b], &call) == status, "one status from all backends");
    for (size_t i = 0; status == KEM_OK && i < 2; i++) {
      require_same(first[i], &others[i], "the same bytes from all backends");
    }
  }
  return status;
}

static const kem_layout *layout_of(const scheme *s, kem_operation operation) {
  return &s->on[0].context->layouts[operation];
}

static bool offers(const scheme *s, kem_operation operation) {
  return layout_of(s, operation)->end;
}

static kem_status run(const scheme *s, kem_operation operation, const string *in0,
                      const string *in1, string *out0, string *out1) {
  const uint32_t *output_bytes = layout_of(s, operation)->output_bytes;
  kem_call call = {.operation = operation,
                   .input = {in0->bytes, in1->bytes},
                   .input_bytes = {in0->length, in1->length},
                   .output_bytes = {output_bytes[0], output_bytes[1]}};
  return run_everywhere(s, call, out0, out1);
}

static void start(scheme *s) {
  static string shared_secret;
  string *genuine = s->genuine;
  for (size_t b = 0; b < BACKENDS; b++) {
    s->on[b] = backends[b].new_instance(&s->row);
  }
  genuine[SEED].length = s->on[0].context->sizes.seed;
  genuine[COINS].length = s->on[0].context->sizes.coins;
  /* Zeros would be no scalar of a NIST curve. */
  memset(genuine[COINS].bytes, 1, genuine[COINS].length);
  run(s, KEM_GENERATE, &genuine[SEED], &nothing, &genuine[PUBLIC_KEY], &s->prepared_secret);
  run(s, KEM_EXPORT_SECRET, &s->prepared_secret, &nothing, &genuine[SECRET_KEY], &unused);
  require(run(s, KEM_ENCAPSULATE, &genuine[PUBLIC_KEY], &genuine[COINS], &genuine[CIPHERTEXT],
              &shared_secret) == KEM_OK,
          "a genuine ciphertext");
}

/* Gives each backend the key's table, if the scheme has the operation that would read it. */
static bool precompute_for(const scheme *s, kem_operation operation, const string *key) {
  if (offers(s, operation)) {
    run(s, KEM_PRECOMPUTE, key, &nothing, &unused, &unused);
  }
  return offers(s, operation);
}

/* Runs another form of an operation, which must have the outcome of the plain one. */
static void require_outcome(const scheme *s, kem_operation operation, const string *in0,
                            const string *in1, kem_status status, const string outputs[2]) {
  static string found[2];
  require(run(s, operation, in0, in1, &found[0], &found[1]) == status,
          "one status for a key, whether it is bytes, imported or precomputed");
  for (size_t i = 0; status == KEM_OK && i < 2; i++) {
    require_same(&found[i], &outputs[i],
                 "one result for a key, whether it is bytes, imported or precomputed");
  }
}

static void try_encapsulation(const scheme *s, const string *key, const string *coins) {
  static string prepared, outputs[2];
  const kem_status status = run(s, KEM_ENCAPSULATE, key, coins, &outputs[0], &outputs[1]);
  const kem_status verdict = run(s, KEM_PREPARE_PUBLIC, key, &nothing, &prepared, &unused);
  if (verdict != KEM_OK) {
    require(verdict == status, "one verdict on a public key, imported or not");
    return;
  }
  require_outcome(s, KEM_ENCAPSULATE_PREPARED, &prepared, coins, status, outputs);
  if (precompute_for(s, KEM_ENCAPSULATE_PRECOMPUTED, key)) {
    require_outcome(s, KEM_ENCAPSULATE_PRECOMPUTED, &prepared, coins, status, outputs);
  }
}

static void try_decapsulation(const scheme *s, const string *ciphertext, const string *prepared) {
  static string key, outputs[2];
  const kem_status status = run(s, KEM_DECAPSULATE, ciphertext, prepared, &outputs[0], &outputs[1]);
  if (!offers(s, KEM_EXPORT_PUBLIC)) {
    return;
  }
  run(s, KEM_EXPORT_PUBLIC, prepared, &nothing, &key, &unused);
  if (precompute_for(s, KEM_DECAPSULATE_PRECOMPUTED, &key)) {
    require_outcome(s, KEM_DECAPSULATE_PRECOMPUTED, ciphertext, prepared, status, outputs);
  }
}

static void try_generation(const scheme *s, const string *seed) {
  static string prepared, key, result;
  run(s, KEM_GENERATE, seed, &nothing, &key, &prepared);
  run(s, KEM_EXPORT_SECRET, &prepared, &nothing, &result, &unused);
  if (offers(s, KEM_EXPORT_PUBLIC)) {
    run(s, KEM_EXPORT_PUBLIC, &prepared, &nothing, &result, &unused);
    /* A single-use key writes nothing. */
    if (load64(result.bytes)) {
      require_same(&key, &result, "a secret key to give back its public key");
    }
  }
  if (precompute_for(s, KEM_GENERATE_PRECOMPUTED, &s->genuine[PUBLIC_KEY])) {
    run(s, KEM_GENERATE_PRECOMPUTED, seed, &nothing, &key, &prepared);
  }
}

static void try_argument(const scheme *s, target kind, const string *argument) {
  static string prepared, result;
  switch (kind) {
  case SEED:
    try_generation(s, argument);
    break;
  case COINS:
    try_encapsulation(s, &s->genuine[PUBLIC_KEY], argument);
    break;
  case PUBLIC_KEY:
    try_encapsulation(s, argument, &s->genuine[COINS]);
    break;
  case SECRET_KEY:
    if (run(s, KEM_PREPARE_SECRET, argument, &nothing, &prepared, &unused) == KEM_OK) {
      run(s, KEM_EXPORT_SECRET, &prepared, &nothing, &result, &unused);
      try_decapsulation(s, &s->genuine[CIPHERTEXT], &prepared);
    }
    break;
  default:
    try_decapsulation(s, argument, &s->prepared_secret);
  }
}

static void try_hash(uint32_t name, uint32_t output_length, const uint8_t *input, uint32_t length) {
  static const scheme none;
  static string result;
  kem_call call = {.operation = HASH_OPERATION,
                   .hash = {name, output_length},
                   .input = {input},
                   .input_bytes = {length},
                   .output_bytes = {length > output_length ? length : output_length}};
  run_everywhere(&none, call, &result, &unused);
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
  const size_t number = (size_t)(e->offset[0] | e->offset[1] << 8);
  const target kind = e->target % (HASH_INPUT + 1);
  if (kind == HASH_INPUT) {
    try_hash(e->scheme % KEM_HASHES, number % MAX_DIGEST_BYTES, patch, (uint32_t)patch_length);
    return 0;
  }
  scheme *s = &schemes[e->scheme % scheme_count];
  if (!s->on[0].context) {
    start(s);
  }

  argument.length = s->genuine[kind].length;
  memcpy(argument.bytes, s->genuine[kind].bytes, argument.length);
  const size_t offset = number % argument.length, room = argument.length - offset;
  for (size_t i = 0; i < (e->repeats & 1 ? room : smaller(room, patch_length)); i++) {
    argument.bytes[offset + i] = patch[i % patch_length];
  }
  try_argument(s, kind, &argument);
  return 0;
}
