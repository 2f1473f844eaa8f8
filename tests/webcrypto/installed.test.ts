// The entry reads the platform when it is imported, so each case has a process of its own.
import { expect, test } from 'vitest';
import { run } from '../../scripts/lib/process.js';

/** Makes three calls, with code before and after the import, and gives how each ended. */
async function outcomes(before, after) {
  const program = `const real = crypto.subtle;
    const setSubtle = (value) => Object.defineProperty(crypto, 'subtle', { value, configurable: true });
    ${before};
    const { subtle, supports } = await import('lattice-kem/webcrypto');
    SubtleCrypto.supports = supports;
    ${after};
    const name = 'ML-KEM-512';
    const usages = ['encapsulateKey', 'encapsulateBits', 'decapsulateBits'];
    const { publicKey } = await subtle.generateKey(name, false, usages);
    const calls = [
      subtle.encapsulateBits(name, publicKey).then(({ sharedKey }) => sharedKey.byteLength),
      subtle.digest('SHA-256', new Uint8Array(1)).then(({ byteLength }) => byteLength),
      subtle.encapsulateKey(name, publicKey, 'AES-KW', false, ['wrapKey']).then(({ sharedKey }) => sharedKey.type),
    ];
    console.log(JSON.stringify(await Promise.all(calls.map((call) => call.catch(String)))));`;
  const flags = ['--no-warnings', '--input-type=module'];
  return JSON.parse(await run(process.execPath, [...flags, '--eval', program]));
}

test.concurrent.each([
  'setSubtle(subtle)',
  'setSubtle(new Proxy(subtle, { get: (_, name) => async (...args) => subtle[name](...(await args)) }))',
  "Object.defineProperty(globalThis, 'crypto', { value: { subtle, getRandomValues: crypto.getRandomValues.bind(crypto) } })",
  'Object.assign(real, subtle)',
  'Object.assign(SubtleCrypto.prototype, subtle)',
])('after %s, other algorithms still reach the platform', async (install) => {
  expect(await outcomes('', install)).toEqual([32, 32, 'secret']);
});

test.concurrent('without crypto.subtle the KEMs still work, and the rest says what is missing', async () => {
  const missing = expect.stringMatching(/^NotSupportedError: .*https:/);
  expect(await outcomes('setSubtle(); delete globalThis.CryptoKey', '')).toEqual([
    32,
    missing,
    missing,
  ]);
});

test.concurrent('installed where there was none, it does not call itself', async () => {
  const missing = expect.stringMatching(/^NotSupportedError: This platform has \w+ only for/);
  expect(await outcomes('setSubtle()', 'setSubtle(subtle)')).toEqual([32, missing, missing]);
});

test.concurrent('a polyfill that comes after the import is used', async () => {
  expect(await outcomes('setSubtle()', 'setSubtle(real)')).toEqual([32, 32, 'secret']);
});
