#include "families/newhope/parse_tor.h"
#include "hash/chacha20.h"
#include "ring/ntt.h"
#include "sample/binomial.h"
#include "words.h"

static uniform sampler;

/* Parameter 3 is eta, and the data is the random bits. */
PROBE(binomial_from_bits) {
  static uint8_t random[RING_MAX_N * 6 + BINOMIAL_SLACK];
  binomial noise;
  binomial_setup(&noise, PARAMETER(3));
  copy_bytes(random, DATA_BYTES, sizeof random);
  sample_binomial(&noise, DATA, random, PARAMETER(0));
  return 0;
}

/* NewHope's noise for the zero key and nonce, transformed if parameter 4 is set. */
PROBE(noise_from_zero_key) {
  const ring *r = ring_from_parameters(buffer);
  const uint8_t key[32] = {0};
  chacha20_stream(DATA_BYTES, r->n * PARAMETER(3) / 4, key, 0);
  binomial_from_bits(buffer, 0);
  if (PARAMETER(4)) {
    ntt_forward_noise(r, DATA);
  }
  return 0;
}

/* Parameters 3 to 5 are the candidates' bits, the values wanted and the input's length. */
PROBE(uniform_values) {
  uniform_setup(&sampler, ring_from_parameters(buffer), PARAMETER(3));
  sample_uniform_vartime(&sampler, DATA, PARAMETER(4), DATA_BYTES, PARAMETER(5));
  return 0;
}

PROBE(tor_values) {
  uniform_setup(&sampler, ring_from_parameters(buffer), 16);
  parse_tor(&sampler, DATA, DATA_BYTES);
  return 0;
}
