// Checks on long-term keys and on the schemes that may have them.
import { asBytes, equalBytes, requireBytes } from '../base/bytes.js';
import { describeType, KemError } from '../base/errors.js';
import type { Kem, PublicKey, SecretKey } from '../core/types.js';
import { longTermObjection } from '../families/uses.js';
import type { StaticKeys } from './handshake.js';

export function checkStaticKem(kem: Kem): void {
  const reason = longTermObjection(kem);
  if (!reason) return;
  throw new KemError(
    'ERR_UNSUPPORTED_SCHEME',
    `${kem.name} cannot be the scheme of long-term keys: ${reason}. Give it as ephemeralKem, with a kem such as X-Wing.`,
  );
}

/** Copies a key's bytes, and keeps the key itself if it is an imported one. */
export function readPublicKey(
  kem: Kem,
  value: unknown,
  option: string,
): { bytes: Uint8Array; key?: PublicKey } {
  const label = `${kem.name}: ${option}`;
  const key = value as PublicKey | undefined;
  // Told apart by `destroy`, so that a secret key given by mistake is never exported and sent.
  const isImported = !asBytes(value) && typeof key?.export === 'function' && !('destroy' in key);
  const bytes = isImported ? key.export() : new Uint8Array(requireBytes(value, label));
  if (bytes.length === kem.lengths.publicKey) return isImported ? { bytes, key } : { bytes };
  throw new KemError(
    'ERR_INVALID_LENGTH',
    `${label} must be ${kem.lengths.publicKey} bytes, got ${bytes.length}`,
  );
}

/** The public key that each secret key was found to match, so that a server checks only once. */
const matched = /* @__PURE__ */ new WeakMap<SecretKey, { scheme: string; bytes: Uint8Array }>();

/** Halves that do not match would otherwise show only as wrong tags, and be blamed on the peer. */
function readKeyPair(kem: Kem, value: unknown): StaticKeys {
  const { publicKey, secretKey } = (value ?? {}) as { publicKey?: unknown; secretKey?: SecretKey };
  if (!publicKey || !secretKey) {
    throw new KemError(
      'ERR_INVALID_TYPE',
      `keyPair must have a publicKey and a secretKey, got ${describeType(value)} without them`,
    );
  }
  const { bytes } = readPublicKey(kem, publicKey, 'keyPair.publicKey');
  const known = matched.get(secretKey);
  if (known?.scheme !== kem.name || !equalBytes(known.bytes, bytes)) {
    checkMatch(kem, bytes, secretKey);
    matched.set(secretKey, { scheme: kem.name, bytes });
  }
  return { publicKey: bytes, secretKey };
}

/** A stranger's first message costs a decapsulation for each of them. */
const MOST_KEY_PAIRS = 8;

export function readKeyPairs(kem: Kem, value: unknown, mayBeList: boolean): StaticKeys[] {
  if (!Array.isArray(value)) return [readKeyPair(kem, value)];
  const { length } = value;
  if (mayBeList && length >= 1 && length <= MOST_KEY_PAIRS) {
    return Array.from({ length }, (_, index) => readKeyPair(kem, value[index]));
  }
  throw new KemError(
    'ERR_INVALID_OPTION',
    mayBeList
      ? `keyPair must list 1 to ${MOST_KEY_PAIRS} key pairs, got ${length}`
      : 'keyPair may be a list only for accept with pqNK; give one key pair',
  );
}

function checkMatch(kem: Kem, publicKey: Uint8Array, secretKey: SecretKey): void {
  // These secrets protect nothing, so they may be compared here.
  const { ciphertext, sharedSecret } = kem.encapsulate(publicKey);
  if (equalBytes(sharedSecret, kem.decapsulate(ciphertext, secretKey))) return;
  throw new KemError(
    'ERR_INVALID_KEY',
    `${kem.name}: keyPair.publicKey does not belong to keyPair.secretKey`,
  );
}
