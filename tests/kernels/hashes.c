#include "hash/chacha20.h"
#include "hash/keccak_public.h"
#include "words.h"

static const keccak_mode modes[] = {SHAKE128, SHAKE256, SHA3_256, SHA3_512};

/* Hashes every prefix of the data up to a length, and writes the outputs one after another. */
PROBE(hash_prefixes) {
  static uint8_t input[1024];
  copy_bytes(input, DATA_BYTES, sizeof input);
  for (size_t length = 0; length < PARAMETER(1); length++) {
    keccak_hash(modes[PARAMETER(0)], DATA_BYTES + length * PARAMETER(2), PARAMETER(2), input,
                length);
  }
  return 0;
}

/* Random mixes of jobs, with random waits, against the same hashes run alone. */
PROBE(batches) {
  enum { JOBS = 11, LONGEST = 704 };
  static uint8_t input[LONGEST + JOBS], output[JOBS][LONGEST], expected[JOBS][LONGEST];
  uint64_t seed = 4;
  for (size_t i = 0; i < sizeof input; i++) {
    input[i] = (uint8_t)next_random(&seed);
  }
  keccak_batch batch;
  keccak_batch_start(&batch);
  for (int trial = 0; trial < 200; trial++) {
    size_t jobs = 1 + next_random(&seed) % JOBS, tickets[JOBS];
    wipe_bytes(output, sizeof output);
    wipe_bytes(expected, sizeof expected);
    for (size_t job = 0; job < jobs; job++) {
      keccak_mode mode = modes[next_random(&seed) % 4];
      size_t in = next_random(&seed) % (trial % 2 ? LONGEST : 180);
      size_t out = 8 + 8 * (next_random(&seed) % (LONGEST / 8));
      keccak_hash(mode, expected[job], out, input + job, in);
      tickets[job] = keccak_submit(&batch, mode, output[job], out, input + job, in);
      size_t awaited = next_random(&seed) % (4 * (job + 1));
      if (awaited <= job) {
        keccak_wait(&batch, tickets[awaited]);
        CHECK(!bytes_differ(output[awaited], expected[awaited], LONGEST));
      }
    }
    keccak_finish(&batch);
    CHECK(!bytes_differ(output[0], expected[0], sizeof output));
  }
  return 0;
}

/* Series of every length, beside 0 to 4 longer jobs, against the same hashes run alone. */
PROBE(series) {
  enum { MOST = 9, OUTPUT = 136, LONG = 600 };
  static const uint16_t numbers[MOST] = {0, 1, 256, 257, 2, 0xffff, 7, 8, 0x1234};
  static uint8_t long_input[LONG] = {1, 2, 3};
  for (size_t trial = 0; trial < 5 * MOST; trial++) {
    size_t others = trial % 5, count = 1 + trial / 5;
    uint8_t input[36] = {(uint8_t)trial}, output[MOST][OUTPUT], digests[4][32], expected[OUTPUT];
    keccak_batch batch;
    keccak_batch_start(&batch);
    for (size_t job = 0; job < others; job++) {
      keccak_submit(&batch, SHA3_256, digests[job], 32, long_input, LONG - 150 * job);
    }
    keccak_series plan = {.number_offset = 34, .output_length = OUTPUT};
    keccak_absorb(plan.start, SHAKE256, input, sizeof input);
    keccak_run_series(&batch, &plan, output[0], numbers, count);
    for (size_t i = 0; i < count; i++) {
      copy_bytes(input + 34, &numbers[i], 2);
      keccak_hash(SHAKE256, expected, OUTPUT, input, sizeof input);
      CHECK(!bytes_differ(output[i], expected, OUTPUT));
    }
    keccak_finish(&batch);
    for (size_t job = 0; job < others; job++) {
      keccak_hash(SHA3_256, expected, 32, long_input, LONG - 150 * job);
      CHECK(!bytes_differ(digests[job], expected, 32));
    }
  }
  return 0;
}

/* Random states against `keccak_permute`. An argument of 0 forbids AVX-512VL. */
PROBE(public_permutations) {
  public_keccak keccak;
  public_keccak_setup(&keccak);
  keccak.has_avx512vl = keccak.has_avx512vl && argument;
  uint64_t seed = 5;
  for (int trial = 0; trial < 100; trial++) {
    words lanes[25];
    uint64_t *in_lanes = (uint64_t *)lanes, alone[WORD_LANES][25], expected[WORD_LANES][25];
    for (size_t i = 0; i < 25 * WORD_LANES; i++) {
      next_random(&seed);
      in_lanes[i] = alone[i % WORD_LANES][i / WORD_LANES] = seed;
    }
    copy_bytes(expected, alone, sizeof alone);
    public_keccak_permute_lanes(&keccak, lanes);
    for (size_t lane = 0; lane < WORD_LANES; lane++) {
      keccak_permute(expected[lane]);
      public_keccak_permute(&keccak, alone[lane]);
      for (size_t i = 0; i < 25; i++) {
        CHECK(alone[lane][i] == expected[lane][i]);
        CHECK(in_lanes[i * WORD_LANES + lane] == expected[lane][i]);
      }
    }
  }
  return 0;
}

/* The data is a key and a nonce. */
PROBE(chacha20) {
  uint8_t key[32];
  copy_bytes(key, DATA_BYTES, sizeof key);
  chacha20_stream(DATA_BYTES, PARAMETER(0), key, load64(DATA_BYTES + 32));
  return 0;
}

PROBE(comparison) {
  uint8_t a[100] = {0}, b[100] = {0};
  for (size_t length = 0; length <= sizeof a; length++) {
    CHECK(bytes_differ(a, b, length) == 0);
    for (size_t bit = 0; bit < 8 * sizeof a; bit++) {
      b[bit / 8] = (uint8_t)(1 << bit % 8);
      CHECK(bytes_differ(a, b, length) == (bit < 8 * length ? ~0u : 0));
      b[bit / 8] = 0;
    }
  }
  return 0;
}
