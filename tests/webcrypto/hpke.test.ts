import { createRequire } from 'node:module';
import { loadKem } from 'lattice-kem';
import { createRecipient, createSender, open, seal } from 'lattice-kem/hpke';
import { writeSecretKey } from 'lattice-kem/keys';
import { subtle } from 'lattice-kem/webcrypto';
import { expect, test } from 'vitest';
import { text } from '../hpke/support.js';
import { NAMES } from './calls.mjs';

const USAGES = ['encapsulateBits', 'decapsulateBits'];
const kem = await loadKem('ML-KEM-768');
const { publicKey, privateKey } = await subtle.generateKey(kem.name, false, USAGES);
const sealed = await seal(kem, publicKey, 'hello');

test.each(NAMES)('HPKE takes %s keys that are not extractable', async (name) => {
  const kem = await loadKem(name === 'MLKEM768-X25519' ? 'X-Wing' : name);
  const pair = kem.generateKeyPair();
  const seed = pair.secretKey.exportSeed();
  const publicKey = await subtle.importKey('raw-public', pair.publicKey, name, false, [
    'encapsulateKey',
  ]);
  const privateKey = await subtle.importKey('raw-seed', seed, name, false, ['decapsulateKey']);
  expect(text(await open(kem, pair.secretKey, await seal(kem, publicKey, 'to')))).toBe('to');
  expect(text(await open(kem, privateKey, await seal(kem, pair.publicKey, 'fro')))).toBe('fro');

  const sender = await createSender(kem, publicKey);
  const recipient = await createRecipient(kem, privateKey, sender.enc);
  expect(text(await recipient.open(await sender.seal('hello')))).toBe('hello');
});

test('keys pass through a Proxy, and to the required copy of the package', async () => {
  const require = createRequire(import.meta.url);
  const opened = await require('lattice-kem/hpke').open(kem, new Proxy(privateKey, {}), sealed);
  expect(text(opened)).toBe('hello');
  const sent = await require('lattice-kem/webcrypto').subtle.encapsulateBits(kem.name, publicKey);
  expect(sent.sharedKey.byteLength).toBe(32);
});

test('a key of the other type, of another scheme or without a usage is refused', async () => {
  const useless = await subtle.getPublicKey(privateKey, []);
  useless.usages.push('encapsulateBits');
  const other = await loadKem('ML-KEM-1024');
  for (const [call, message] of [
    [() => seal(kem, privateKey, ''), /got a private one/],
    [() => open(kem, publicKey, sealed), /got a public one/],
    [() => seal(kem, useless, ''), /with a usage, got one with none/],
    [() => seal(other, publicKey, ''), /got one for ML-KEM-768/],
    [() => open(other, privateKey, sealed), /got one for ML-KEM-768/],
  ]) {
    const error = { code: 'ERR_INVALID_KEY', message: expect.stringMatching(message) };
    await expect(call()).rejects.toMatchObject(error);
  }
});

test("for a platform's own key, the error says what to do", async () => {
  const pair = await crypto.subtle.generateKey('X25519', false, ['deriveBits']);
  for (const call of [
    () => seal(kem, pair.publicKey, ''),
    () => createSender(kem, pair.publicKey),
    () => open(kem, pair.privateKey, sealed),
    () => createRecipient(kem, pair.privateKey, sealed.subarray(0, kem.lengths.ciphertext)),
  ]) {
    await expect(call()).rejects.toMatchObject({
      code: 'ERR_INVALID_TYPE',
      message: expect.stringContaining('import the key with subtle from lattice-kem/webcrypto'),
    });
  }
});

test('the writer of key files cannot export such a key', () => {
  expect(() => writeSecretKey(kem, privateKey, 'pem')).toThrow(/got a CryptoKey/);
});
