import { encapsulateWithCoins } from 'lattice-kem/hazmat';
import { afterEach, beforeEach, describe, expect, vi } from 'vitest';

export const hex = (bytes) => Buffer.from(bytes).toString('hex');
export const unhex = (text) => new Uint8Array(Buffer.from(text, 'hex'));
export const text = (bytes) => Buffer.from(bytes).toString();

/** IANA's ids. */
export const KEMS = new Map([
  [0x40, 'ML-KEM-512'],
  [0x41, 'ML-KEM-768'],
  [0x42, 'ML-KEM-1024'],
  [0x50, 'MLKEM768-P256'],
  [0x51, 'MLKEM1024-P384'],
  [0x647a, 'X-Wing'],
]);
export const KDFS = new Map([
  [0x01, 'HKDF-SHA256'],
  [0x02, 'HKDF-SHA384'],
  [0x03, 'HKDF-SHA512'],
  [0x10, 'SHAKE128'],
  [0x11, 'SHAKE256'],
]);
export const AEADS = new Map([
  [0x01, 'AES-128-GCM'],
  [0x02, 'AES-256-GCM'],
  [0x03, 'ChaCha20-Poly1305'],
]);

export function withCoins(kem, coins) {
  return {
    ...kem,
    encapsulateAsync: async (publicKey) => encapsulateWithCoins(kem, publicKey, coins),
  };
}

/** Stands in for a KEM whose `enc` is empty and whose secret is always the same. */
export function withSecret(name, backend, secret) {
  return {
    name,
    backend,
    encapsulate() {}, // the mark of a Kem
    reusable: true,
    lengths: { ciphertext: 0, sharedSecret: secret.length },
    encapsulateAsync: async () => ({ ciphertext: new Uint8Array(0), sharedSecret: secret.slice() }),
    decapsulateAsync: async () => secret.slice(),
  };
}

/** Runs a suite on node:crypto's AES-GCM, and then on WebCrypto's, which is asynchronous. */
export function describePlatforms(suite) {
  describe('on node:crypto', suite);
  describe('on WebCrypto', () => {
    beforeEach(() => void vi.spyOn(process, 'getBuiltinModule').mockReturnValue(undefined));
    afterEach(() => vi.restoreAllMocks());
    suite();
  });
}

export const failure = (code, message?) => ({
  name: 'KemError',
  code,
  ...(message && { message: expect.stringMatching(message) }),
});
