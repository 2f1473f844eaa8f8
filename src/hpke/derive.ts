import { checkOptions } from '../base/arguments.js';
import { requireBytes } from '../base/bytes.js';
import { KemError } from '../base/errors.js';
import type { Bytes } from '../base/types.js';
import { internalsOf } from '../core/kem.js';
import type { Kem, KeyPair } from '../core/types.js';
import { deriveSeed } from './kdf.js';
import { kemIdOf } from './options.js';
import type { HpkeOptions } from './types.js';

const MIN_IKM_BYTES = 32;

/**
 * HPKE's DeriveKeyPair, as draft-ietf-hpke-pq defines it. Libraries that follow older drafts, such
 * as `@hpke/core` and `ts-mls`, give another pair for the same `ikm`. `ikm` should be
 * `kem.lengths.seed` secret random bytes, or more; a password will not do.
 *
 * @throws `ERR_INVALID_LENGTH` for an `ikm` under 32 bytes.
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
  const bytes = requireBytes(ikm, 'ikm');
  if (bytes.length < MIN_IKM_BYTES) {
    const message = `ikm must be at least ${MIN_IKM_BYTES} secret random bytes, got ${bytes.length}`;
    throw new KemError('ERR_INVALID_LENGTH', message);
  }
  const seed = deriveSeed(host, kemId, bytes, kem.lengths.seed);
  try {
    return kem.keyPairFromSeed(seed);
  } finally {
    seed.fill(0);
  }
}
