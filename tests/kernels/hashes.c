#include "hash/chacha20.h"
#include "hash/keccak_series.h"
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

/*
 * Series of every count and of one to three blocks, beside 0 to 4 longer jobs, against the same
 * hashes run alone. `argument` picks the function.
 */
PROBE(series) {
  enum { MOST = 18, STRIDE = 416, LONG = 600 };
  static const size_t lengths[] = {8, 136, 192, 408};
  static uint8_t long_input[LONG] = {1, 2, 3}, output[MOST][STRIDE], expected[MOST][STRIDE];
  uint16_t numbers[MOST];
  for (size_t trial = 0; trial < 5 * 4 * MOST; trial++) {
    size_t others = trial % 5, length = lengths[trial / 5 % 4], count = 1 + trial / 20;
    uint8_t input[36] = {(uint8_t)trial}, digests[4][32], digest[32];
    wipe_bytes(output, sizeof output);
    wipe_bytes(expected, sizeof expected);
    for (size_t i = 0; i < count; i++) {
      numbers[i] = (uint16_t)(0xffff - 0x1234 * i);
      copy_bytes(input + 34, &numbers[i], 2);
      keccak_hash(SHAKE256, expected[i], length, input, sizeof input);
    }
    input[34] = input[35] = 0;

    keccak_batch batch;
    keccak_batch_start(&batch);
    for (size_t job = 0; job < others; job++) {
      keccak_submit(&batch, SHA3_256, digests[job], 32, long_input, LONG - 150 * job);
    }
    const keccak_series plan = {SHAKE256, input, sizeof input, 34, length, STRIDE};
    keccak_wait(&batch, (argument ? keccak_submit_few : keccak_submit_series)(
                            &batch, &plan, output[0], numbers, count));
    CHECK(!bytes_differ(output[0], expected[0], sizeof output));
    keccak_finish(&batch);
    for (size_t job = 0; job < others; job++) {
      keccak_hash(SHA3_256, digest, 32, long_input, LONG - 150 * job);
      CHECK(!bytes_differ(digests[job], digest, 32));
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
