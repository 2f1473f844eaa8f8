// The standard has importKey copy its bytes at once. A polyfill may not, and must not get zeros.
import { loadKem } from 'lattice-kem';
import { open, seal } from 'lattice-kem/hpke';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { hex, text } from '../hpke/support.js';

let given;

beforeEach(() => {
  const importKey = crypto.subtle.importKey.bind(crypto.subtle);
  given = [];
  vi.spyOn(process, 'getBuiltinModule').mockReturnValue(undefined);
  vi.spyOn(crypto.subtle, 'importKey').mockImplementation(async (...args) => {
    given.push(args[1]);
    await new Promise(setImmediate);
    return importKey(...args);
  });
});

afterEach(() => vi.restoreAllMocks());

test('HPKE’s key reaches a late import, and is then wiped', async () => {
  const kem = await loadKem('ML-KEM-512');
  const { publicKey, secretKey } = kem.generateKeyPair();
  const sealed = await seal(kem, publicKey, 'hello');
  vi.restoreAllMocks();
  expect(text(await open(kem, secretKey, sealed))).toBe('hello');
  expect(given).toEqual([new Uint8Array(32)]);
});

test('so do a shared key and a key to be wrapped', async () => {
  // Imported after the polyfill is in place, since it reads the platform's methods once.
  const { subtle } = await import('lattice-kem/webcrypto');
  const name = 'ML-KEM-512';
  const { publicKey, privateKey } = await subtle.generateKey(name, true, [
    'encapsulateKey',
    'decapsulateBits',
  ]);
  const { sharedKey, ciphertext } = await subtle.encapsulateKey(name, publicKey, 'AES-KW', true, [
    'wrapKey',
    'unwrapKey',
  ]);
  const wrapped = await subtle.wrapKey('raw-seed', privateKey, sharedKey, 'AES-KW');
  const unwrapped = await subtle.unwrapKey('raw-seed', wrapped, sharedKey, 'AES-KW', name, false, [
    'decapsulateBits',
  ]);
  expect(hex(await subtle.decapsulateBits(name, unwrapped, ciphertext))).toBe(
    hex(await subtle.exportKey('raw', sharedKey)),
  );
  expect(given).toEqual([new Uint8Array(32), new Uint8Array(64)]);
});
