/** From `kem_hash_name` in native/api/hash.h. */
export const SHAKE128 = 0;
export const SHAKE256 = 1;
export const HMAC_SHA256 = 4;
export const HMAC_SHA384 = 5;
export const HMAC_SHA512 = 6;
export const CHACHA20_SEAL = 7;
export const CHACHA20_OPEN = 8;
export const POLY1305 = 9;
