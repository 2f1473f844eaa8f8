// Objects that stand in for a CryptoKey, which only the platform can make.

import type { OwnedBytes } from '../base/types.js';
import { CRYPTO_KEY_STATE, type CryptoKeyState, cryptoKeyStateOf } from '../core/crypto-key.js';
import type { Kem, PublicKey, SecretKey } from '../core/types.js';
import type { KemFacts } from './algorithms.js';
import { failure } from './errors.js';
import { KEM_USAGES } from './idl.js';
import type { ModernKeyUsage } from './types.js';

export type KeyType = keyof typeof KEM_USAGES;

export type KeyState = CryptoKeyState & {
  readonly facts: KemFacts;
  readonly kem: Kem;
  /** A fresh copy of the public key, whichever the type. */
  publicBytes(): OwnedBytes;
  readonly extractable: boolean;
  readonly usages: readonly ModernKeyUsage[];
};

export const stateOf = (key: unknown) => cryptoKeyStateOf(key) as KeyState | undefined;

/** Many public keys are only ever exported, so one that is not yet `imported` waits for its first use. */
export function publicMaterial(kem: Kem, bytes: OwnedBytes, imported?: PublicKey) {
  const key = () => (imported ??= kem.importPublicKey(bytes));
  return { type: 'public', kem, key, publicBytes: () => bytes.slice() } as const;
}

export function privateMaterial(kem: Kem, key: SecretKey) {
  return {
    type: 'private',
    kem,
    key: () => key,
    publicBytes: () => kem.getPublicKey(key),
  } as const;
}

export function checkUsages(usages: readonly ModernKeyUsage[], ...types: KeyType[]): void {
  const allowed: ModernKeyUsage[] = types.flatMap((type) => KEM_USAGES[type]);
  const stray = usages.find((usage) => !allowed.includes(usage));
  if (!stray) return;
  throw failure('SyntaxError', `The usages must be among ${allowed.join(', ')}, got ${stray}`);
}

function refuseToStore(): never {
  throw new TypeError('This key cannot be stored or sent. Use exportKey or wrapKey');
}

/** The key gets those of the usages that suit its type. */
export function createKey(wanted: KeyState): CryptoKey {
  const { type, extractable, facts } = wanted;
  const usages = KEM_USAGES[type].filter((usage) => wanted.usages.includes(usage));
  if (wanted.type === 'private' && usages.length === 0) {
    wanted.key().destroy();
    throw failure('SyntaxError', `A private key needs ${KEM_USAGES.private.join(' or ')}`);
  }
  const shown = { type, extractable, algorithm: { name: facts.name }, usages: [...usages] };
  const state = { ...wanted, usages };
  return Object.create(globalThis.CryptoKey?.prototype ?? Object.prototype, {
    type: { get: () => type },
    extractable: { get: () => extractable },
    algorithm: { get: () => shown.algorithm },
    usages: { get: () => shown.usages },
    [CRYPTO_KEY_STATE]: { value: () => state },
    // Structured cloning refuses an enumerable function. It would otherwise give `{}`, as JSON would.
    toJSON: { value: refuseToStore, enumerable: true },
    [Symbol.toStringTag]: { value: 'CryptoKey' },
    // Node's own would throw, for want of a real key.
    [Symbol.for('nodejs.util.inspect.custom')]: { value: () => shown },
  });
}
