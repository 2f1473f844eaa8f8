// What is left to the platform's own crypto.subtle, which may be older than the draft.
import { requireSubtle } from '../base/platform/subtle.js';
import { stateOf } from './crypto-key.js';
import { failingAs, failure } from './errors.js';
import { isObject, nameOf } from './idl.js';

/** The algorithms with secret keys that every platform has, and those that the draft adds. */
const CLASSIC_SECRETS = /^(AES-(CBC|CTR|GCM|KW)|HKDF|HMAC|PBKDF2)$/;
const MODERN_SECRETS = /^(AES-OCB|ARGON2(D|I|ID)|CHACHA20-POLY1305|KMAC(128|256))$/;
const CLASSIC_HASHES = /^SHA-(1|256|384|512)$/;

const SHARED_BITS = 256;

export async function callPlatform<Result>(method: string, ...args: unknown[]): Promise<Result> {
  // The platform would say that it is no key at all.
  if (args.some(stateOf)) throw failure('InvalidAccessError', `A KEM's key cannot ${method}`);
  const subtle = failingAs('NotSupportedError', () => requireSubtle(`This call of ${method}`));
  const call: unknown = Reflect.get(subtle, method);
  if (typeof call === 'function') return call.apply(subtle, args);
  throw failure(
    'NotSupportedError',
    `This platform has ${method} only for lattice-kem's algorithms`,
  );
}

export function platformSupports(...args: unknown[]): boolean {
  const type = globalThis.SubtleCrypto as { supports?(...args: unknown[]): boolean } | undefined;
  return type?.supports?.(...args) ?? false;
}

/** Older platforms know `raw-secret` only as `raw`. */
export function platformFormat(format: unknown, algorithm: unknown): unknown {
  return format === 'raw-secret' && CLASSIC_SECRETS.test(nameOf(algorithm)) ? 'raw' : format;
}

/** Why a shared secret cannot be imported under an algorithm, if it cannot. */
export function sharedKeyObjection(algorithm: unknown): Error | undefined {
  const name = nameOf(algorithm);
  const { hash, length = SHARED_BITS } = isObject(algorithm) ? algorithm : {};
  if (name === 'HMAC' && hash === undefined) return new TypeError('HMAC needs a hash');
  const classic =
    CLASSIC_SECRETS.test(name) && (name !== 'HMAC' || CLASSIC_HASHES.test(nameOf(hash)));
  const modern = name === 'HMAC' || MODERN_SECRETS.test(name);
  if (!classic && !(modern && platformSupports('importKey', algorithm))) {
    return failure('NotSupportedError', `This platform cannot import a shared key for ${name}`);
  }
  if (name.includes('MAC') && Math.ceil(Number(length) / 8) !== SHARED_BITS / 8) {
    return failure(
      'DataError',
      `The shared key has ${SHARED_BITS} bits, got a length of ${length}`,
    );
  }
  return undefined;
}

/** Wipes the secret, but only after the import: a polyfill that read it late would get zeros. */
export async function importSharedKey(
  secret: Uint8Array,
  algorithm: unknown,
  extractable: unknown,
  usages: unknown,
): Promise<CryptoKey> {
  try {
    // Firefox does not check this.
    if (extractable && /^(HKDF|PBKDF2)$/.test(nameOf(algorithm))) {
      throw failure('SyntaxError', `A key for ${nameOf(algorithm)} cannot be extractable`);
    }
    const format = platformFormat('raw-secret', algorithm);
    return await callPlatform('importKey', format, secret, algorithm, extractable, usages);
  } finally {
    secret.fill(0);
  }
}
