// The key that encapsulateKey and decapsulateKey have the platform make from a shared secret.
import { failure } from './errors.js';
import { isObject, nameOf } from './idl.js';
import { CLASSIC_SECRETS, callPlatform, platformFormat, platformSupports } from './platform.js';

const MODERN_SECRETS = /^(AES-OCB|ARGON2(D|I|ID)|CHACHA20-POLY1305|KMAC(128|256))$/;
const CLASSIC_HASHES = /^SHA-(1|256|384|512)$/;

const SHARED_BITS = 256;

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
