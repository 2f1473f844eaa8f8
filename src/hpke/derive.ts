import { checkOptions } from '../base/arguments.js';
import { requireBytes } from '../base/bytes.js';
import type { Bytes } from '../base/types.js';
import { internalsOf } from '../core/kem.js';
import type { Kem, KeyPair } from '../core/types.js';
import { deriveSeed } from './kdf.js';
import { kemIdOf } from './options.js';
import type { HpkeOptions } from './types.js';

/**
 * HPKE's DeriveKeyPair, as draft-ietf-hpke-pq defines it. Libraries that follow older drafts, such
 * as `@hpke/core` and `ts-mls`, give another pair for the same `ikm`. `ikm` should be
 * `kem.lengths.seed` secret random bytes, or more; a password will not do.
 */
export function deriveKeyPair(
  kem: Kem,
  ikm: Bytes,
  options: Pick<HpkeOptions, 'kemId'> = {},
): KeyPair {
  // Every family's module has SHAKE256, so there is nothing to wait for.
  const { host } = internalsOf(kem).engine;
  checkOptions(options, ['kemId']);
  const kemId = kemIdOf(kem, options.kemId);
  const seed = deriveSeed(host, kemId, requireBytes(ikm, 'ikm'), kem.lengths.seed);
  try {
    return kem.keyPairFromSeed(seed);
  } finally {
    seed.fill(0);
  }
}
