// Objects that stand in for a CryptoKey, which only the platform can make.

import type { OwnedBytes } from '../base/types.js';
import type { Kem, PublicKey, SecretKey } from '../core/types.js';
import type { KemFacts } from './algorithms.js';
import { failure } from './errors.js';
import { isObject, KEM_USAGES } from './idl.js';
import type { ModernKeyUsage } from './types.js';

export type KeyType = keyof typeof KEM_USAGES;

export type Material =
  | { readonly type: 'private'; readonly secretKey: SecretKey }
  /** The draft checks a public key when it is used, so that is when it is imported. */
  | { readonly type: 'public'; readonly bytes: OwnedBytes; imported?: PublicKey };

export type KeyState = Material & {
  readonly facts: KemFacts;
  readonly kem: Kem;
  readonly extractable: boolean;
  readonly usages: readonly ModernKeyUsage[];
};

/**
 * A key's one enumerable property holds a function. So `structuredClone` throws, where it would
 * give `{}` and lose the key. And a Proxy hands the function out as it is, to find the state by.
 */
const HANDLE = 'notCloneable';
const states = /* @__PURE__ */ new WeakMap<object, KeyState>();

export function stateOf(key: unknown): KeyState | undefined {
  return isObject(key) ? states.get(key[HANDLE] as object) : undefined;
}

export function checkUsages(usages: readonly ModernKeyUsage[], ...types: KeyType[]): void {
  const allowed: ModernKeyUsage[] = types.flatMap((type) => KEM_USAGES[type]);
  const stray = usages.find((usage) => !allowed.includes(usage));
  if (!stray) return;
  throw failure('SyntaxError', `The usages must be among ${allowed.join(', ')}, got ${stray}`);
}

/** The key gets those of the usages that suit its type. */
export function createKey(wanted: KeyState): CryptoKey {
  const { type, extractable, facts } = wanted;
  const usages = KEM_USAGES[type].filter((usage) => wanted.usages.includes(usage));
  if (wanted.type === 'private' && usages.length === 0) {
    wanted.secretKey.destroy();
    throw failure('SyntaxError', `A private key needs ${KEM_USAGES.private.join(' or ')}`);
  }
  const shown = { type, extractable, algorithm: { name: facts.name }, usages: [...usages] };
  const handle = function exportThisKeyToStoreOrSendIt() {};
  states.set(handle, { ...wanted, usages });
  return Object.create(globalThis.CryptoKey?.prototype ?? Object.prototype, {
    type: { get: () => type },
    extractable: { get: () => extractable },
    algorithm: { get: () => shown.algorithm },
    usages: { get: () => shown.usages },
    [HANDLE]: { value: handle, enumerable: true },
    [Symbol.toStringTag]: { value: 'CryptoKey' },
    // Node's own would throw, for want of a real key.
    [Symbol.for('nodejs.util.inspect.custom')]: { value: () => shown },
  });
}
