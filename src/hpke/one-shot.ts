// One message, framed as enc ‖ ciphertext.

import { requireBytes } from '../base/bytes.js';
import { KemError } from '../base/errors.js';
import type { Bytes, OwnedBytes } from '../base/types.js';
import { innerKey } from '../core/crypto-key.js';
import { requireKem } from '../core/kem.js';
import type { CryptoKeyLike, Kem, PublicKey, SecretKey } from '../core/types.js';
import { authenticationFailed, copyForSealing, Keys, steady } from './keys.js';
import { MESSAGE_OPTIONS, readSettings } from './options.js';
import { setUp } from './setup.js';
import type { HpkeOptions } from './types.js';

/**
 * Encrypts a message to a public key. Anyone can do so: without `psk`, the recipient learns nothing
 * of who did.
 *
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
  const keys = await setUp(kem, settings, false, () => {
    buffer = copyForSealing(plaintext, encBytes);
    const { ciphertext, sharedSecret } = kem.encapsulate(innerKey(publicKey, 'public'));
    buffer.set(ciphertext);
    return sharedSecret;
  });
  try {
    await keys.seal(buffer.subarray(encBytes), settings.aad);
    return buffer;
  } finally {
    keys.destroy();
  }
}

/** Tells a forger nothing of why `enc` was refused. Mistakes in the key keep their own codes. */
function decapsulate(kem: Kem, enc: Uint8Array, secretKey: SecretKey): Uint8Array {
  try {
    return kem.decapsulate(enc, secretKey);
  } catch (cause) {
    const code = cause instanceof KemError && cause.code;
    const forged = code === 'ERR_INVALID_LENGTH' || code === 'ERR_INVALID_CIPHERTEXT';
    throw forged ? authenticationFailed({ cause }) : cause;
  }
}

/** Decrypts what `seal` gave. Any other bytes fail with `ERR_AUTHENTICATION_FAILED`. */
export async function open(
  kem: Kem,
  secretKey: SecretKey | CryptoKeyLike,
  sealed: Bytes,
  options?: HpkeOptions,
): Promise<OwnedBytes> {
  const encBytes = requireKem(kem).lengths.ciphertext;
  const settings = readSettings(kem, MESSAGE_OPTIONS, options);
  let bytes!: Uint8Array;
  const pending = setUp(kem, settings, false, () => {
    bytes = requireBytes(sealed, 'sealed');
    return decapsulate(kem, bytes.subarray(0, encBytes), innerKey(secretKey, 'private'));
  });
  const ready = pending instanceof Keys;
  const body = steady(bytes.subarray(encBytes), settings, !ready);
  const keys = ready ? pending : await pending;
  try {
    return await keys.open(body, settings.aad);
  } finally {
    keys.destroy();
  }
}
