// Checks on long-term keys and on the schemes that may have them.
import { asBytes, equalBytes, requireBytes } from '../base/bytes.js';
import { KemError, wrongType } from '../base/errors.js';
import type { Kem, KeyPair, PublicKey, SecretKey } from '../core/types.js';
import { longTermObjection } from '../families/uses.js';

export interface PinnedKey {
  readonly bytes: Uint8Array;
  /** The expanded form, if the caller has one. */
  readonly key?: PublicKey;
}

export function checkStaticKem(kem: Kem): void {
  const reason = longTermObjection(kem);
  if (!reason) return;
  throw new KemError(
    'ERR_UNSUPPORTED_SCHEME',
    `${kem.name} cannot be the scheme of long-term keys: ${reason}. Give it as ephemeralKem, with a kem such as X-Wing.`,
  );
}

function isSecretKey(value: unknown): value is SecretKey {
  return typeof (value as SecretKey | undefined)?.destroy === 'function';
}

/** Copies a key's bytes. A secret key that is given by mistake is never exported. */
export function readPublicKey(kem: Kem, value: unknown, option = 'peerPublicKey'): PinnedKey {
  const label = `${kem.name}: ${option}`;
  const key = value as PublicKey | undefined;
  const isImported =
    !asBytes(value, label) && typeof key?.export === 'function' && !isSecretKey(value);
  const bytes = isImported ? key.export() : new Uint8Array(requireBytes(value, label));
  if (bytes.length === kem.lengths.publicKey) return isImported ? { bytes, key } : { bytes };
  const message = `${label} must be ${kem.lengths.publicKey} bytes, got ${bytes.length}`;
  throw new KemError('ERR_INVALID_LENGTH', message);
}

/** Halves that do not match would otherwise show only as wrong tags, and be blamed on the peer. */
export function readKeyPair(kem: Kem, value: unknown): KeyPair {
  if (isSecretKey(value)) return { publicKey: kem.getPublicKey(value), secretKey: value };
  const { publicKey: given, secretKey } = (value ?? {}) as Partial<KeyPair>;
  if (!isSecretKey(secretKey)) throw wrongType('keyPair', 'a SecretKey, or a pair with one', value);
  const publicKey = kem.getPublicKey(secretKey);
  const { bytes } = readPublicKey(kem, given, 'keyPair.publicKey');
  if (equalBytes(bytes, publicKey)) return { publicKey, secretKey };
  const message = `${kem.name}: keyPair.publicKey does not belong to keyPair.secretKey`;
  throw new KemError('ERR_INVALID_KEY', message);
}
