// One message, framed as enc ‖ ciphertext.

import { requireBytes } from '../base/bytes.js';
import { KemError } from '../base/errors.js';
import type { Bytes, OwnedBytes } from '../base/types.js';
import { innerKey } from '../core/crypto-key.js';
import { requireKem } from '../core/kem.js';
import type { CryptoKeyLike, Kem, PublicKey, SecretKey } from '../core/types.js';
import { authenticationFailed, copyForSealing, Keys, letEventsRun, needsNoCopy } from './keys.js';
import { loadedKernels } from './load.js';
import { MESSAGE_OPTIONS, readSettings } from './options.js';
import { setUp } from './setup.js';
import type { HpkeOptions } from './types.js';

/** From this length on, to copy a message so that it can wait would cost more than its KEM. */
const LONG_BYTES = 1 << 20;

/**
 * Encrypts a message to a public key. Anyone can do so: without `psk`, the recipient learns nothing
 * of who did.
 *
 * @throws `ERR_INVALID_KEY` or `ERR_INVALID_LENGTH` for a bad key, `ERR_INVALID_OPTION` for a bad
 * option, and `ERR_UNSUPPORTED_SCHEME` for a scheme that is unfit for long-term keys.
 * @example
 * const sealed = await seal(kem, publicKey, 'hello', { info: 'my-app notes' });
 * const plaintext = await open(kem, secretKey, sealed, { info: 'my-app notes' });
 */
export async function seal(
  kem: Kem,
  publicKey: Bytes | PublicKey | CryptoKeyLike,
  plaintext: Bytes | string,
  options?: HpkeOptions,
): Promise<OwnedBytes> {
  const encBytes = requireKem(kem).lengths.ciphertext;
  const settings = readSettings(kem, MESSAGE_OPTIONS, options);
  let buffer!: OwnedBytes;
  let keys: Keys | undefined;
  try {
    keys = await setUp(kem, settings, false, async () => {
      buffer = copyForSealing(plaintext, encBytes);
      const { ciphertext, sharedSecret } = await kem.encapsulateAsync(
        innerKey(publicKey, 'public'),
      );
      buffer.set(ciphertext);
      return sharedSecret;
    });
    await keys.seal(buffer.subarray(encBytes), settings.aad);
    return buffer;
  } catch (error) {
    buffer?.fill(0);
    throw error;
  } finally {
    keys?.destroy();
  }
}

/**
 * Decrypts what `seal` gave.
 *
 * @throws `ERR_AUTHENTICATION_FAILED` for any other bytes, another key or other options, and as
 * `seal` does for the scheme and the options.
 */
export async function open(
  kem: Kem,
  secretKey: SecretKey | CryptoKeyLike,
  sealed: Bytes,
  options?: HpkeOptions,
): Promise<OwnedBytes> {
  const encBytes = requireKem(kem).lengths.ciphertext;
  const settings = readSettings(kem, MESSAGE_OPTIONS, options);
  let keys: Keys | undefined;
  try {
    const key = innerKey(secretKey, 'private');
    const bytes = requireBytes(sealed, 'sealed');
    const [enc, body] = [bytes.subarray(0, encBytes), bytes.subarray(encBytes)];
    const isLong = body.length >= LONG_BYTES && needsNoCopy(body, settings);
    const host = isLong && loadedKernels(kem.backend);
    if (host) {
      keys = new Keys(host, settings, kem.decapsulate(enc, key), false);
      return await keys.open(body, settings.aad).finally(letEventsRun);
    }
    const copy = body.slice();
    keys = await setUp(kem, settings, false, () => kem.decapsulateAsync(enc, key));
    return await keys.open(copy, settings.aad);
  } catch (cause) {
    // A forger learns nothing of why `enc` was refused. Mistakes in the key keep their own codes.
    const code = cause instanceof KemError && cause.code;
    const forged = code === 'ERR_INVALID_LENGTH' || code === 'ERR_INVALID_CIPHERTEXT';
    throw forged ? authenticationFailed({ cause }) : cause;
  } finally {
    settings.psk.fill(0);
    keys?.destroy();
  }
}
