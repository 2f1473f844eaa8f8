/* One more export, for the modules through which JavaScript hashes. */
#include "api/hash.h"

__attribute__((export_name("hash"))) void hash(uint8_t *io, kem_hash_name name, size_t input_length,
                                               size_t output_length);

void hash(uint8_t *io, kem_hash_name name, size_t input_length, size_t output_length) {
  kem_hash(io, name, input_length, output_length);
}
