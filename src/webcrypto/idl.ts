// Web IDL's conversions of arguments. Each failure is a TypeError.
import { asBytes } from '../base/bytes.js';
import { describeType, quote } from '../base/errors.js';
import { failingAs } from './errors.js';
import type { KemKeyUsage, ModernKeyFormat, ModernKeyUsage } from './types.js';

export const KEM_USAGES: Record<'public' | 'private', readonly KemKeyUsage[]> = {
  public: ['encapsulateKey', 'encapsulateBits'],
  private: ['decapsulateKey', 'decapsulateBits'],
};
const OTHER_USAGES: readonly ModernKeyUsage[] = [
  'encrypt',
  'decrypt',
  'sign',
  'verify',
  'deriveKey',
  'deriveBits',
  'wrapKey',
  'unwrapKey',
];
const FORMATS: readonly ModernKeyFormat[] = [
  'raw-public',
  'raw-private',
  'raw-seed',
  'raw-secret',
  'raw',
  'spki',
  'pkcs8',
  'jwk',
];
/** What the ciphers that wrap a key, and the imports of a shared key, read of their algorithm. */
const ALGORITHM_MEMBERS = [
  'name',
  'hash',
  'length',
  'iv',
  'additionalData',
  'tagLength',
  'counter',
  'label',
];

export function isObject(value: unknown): value is Record<PropertyKey, unknown> {
  return Object(value) === value;
}

export function mistyped(label: string, expected: string, value: unknown): TypeError {
  return new TypeError(`${label} must be ${expected}, got ${describeType(value)}`);
}

function toMember<Member extends string>(
  value: unknown,
  members: readonly Member[],
  label: string,
) {
  const text = `${value}` as Member;
  if (members.includes(text)) return text;
  throw new TypeError(`${label} must be one of ${members.join(', ')}, got ${quote(text)}`);
}

export function toFormat(value: unknown): ModernKeyFormat {
  return toMember(value, FORMATS, 'format');
}

export function toList(value: unknown, label: string): unknown[] {
  if (isObject(value) && value[Symbol.iterator]) return [...(value as unknown as unknown[])];
  throw mistyped(label, 'an array', value);
}

export function toUsages(value: unknown): ModernKeyUsage[] {
  const all = [...KEM_USAGES.public, ...KEM_USAGES.private, ...OTHER_USAGES];
  return toList(value, 'usages').map((usage) => toMember(usage, all, 'Each usage'));
}

/** Views a buffer. Web IDL reads a detached one as empty, and no key or ciphertext may be empty. */
export function viewOf(value: unknown): Uint8Array | undefined {
  try {
    return asBytes(value);
  } catch {
    return new Uint8Array(0);
  }
}

/** A view of the caller's own bytes. */
export function toBytes(value: unknown, label: string): Uint8Array {
  const bytes = viewOf(value);
  if (bytes && describeType(bytes.buffer) === 'an ArrayBuffer') return bytes;
  throw mistyped(label, 'an ArrayBuffer or a view of one', bytes?.buffer ?? value);
}

/**
 * Copies an algorithm that the platform will read only after we have waited. A detached buffer is a
 * TypeError here, as it is in Node 26, since as empty `additionalData` it would bind nothing.
 */
export function copyAlgorithm(algorithm: unknown): unknown {
  if (!isObject(algorithm)) return algorithm;
  const copy: Record<string, unknown> = {};
  for (const member of ALGORITHM_MEMBERS) {
    const value = algorithm[member];
    if (value === undefined) continue;
    const bytes = failingAs('TypeError', () => asBytes(value, member));
    copy[member] = bytes?.slice() ?? (member === 'hash' ? copyAlgorithm(value) : value);
  }
  return copy;
}

/** An algorithm's name in upper case, as names are matched. */
export function nameOf(algorithm: unknown): string {
  if (!isObject(algorithm)) return `${algorithm}`.toUpperCase();
  const { name } = algorithm;
  if (name === undefined) throw new TypeError('An algorithm must be a string, or have a name');
  return `${name}`.toUpperCase();
}
