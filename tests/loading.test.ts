import { createRequire } from 'node:module';
import * as imported from 'lattice-kem';
import { KemError, loadKem, schemes } from 'lattice-kem';
import { encapsulateWithCoins } from 'lattice-kem/hazmat';
import { expect, test } from 'vitest';

const require = createRequire(import.meta.url);

async function refusal(promise) {
  const error = await promise.then(
    () => undefined,
    (reason) => reason,
  );
  expect(error).toBeInstanceOf(KemError);
  return error;
}

test('names are matched without regard to case', async () => {
  expect((await loadKem('newhope-1024-cca')).name).toBe('NewHope-1024-CCA');
});

test.each([
  ['MLKEM768-X25519', 'X-Wing'],
  ['XWing', 'X-Wing'],
  ['MLKEM512', 'ML-KEM-512'],
  ['mlkem768', 'ML-KEM-768'],
  ['MLKEM1024', 'ML-KEM-1024'],
  ['X25519+MLKEM768', 'X25519+ML-KEM-768'],
])('%s loads %s', async (alias, name) => {
  expect(await loadKem(alias)).toBe(await loadKem(name));
});

test.each([
  ['NewHop-1024-CCA', 'NewHope-1024-CCA'],
  ['newhope1024cpa', 'NewHope-1024-CPA'],
  ['ml_kem768', 'ML-KEM-768'],
  ['x_wing', 'X-Wing'],
  ['MLKEM768_X25519', 'X-Wing'],
  [' JarJar ', 'JarJar'],
])('the unknown name %j gets %s as its nearest', async (name, nearest) => {
  const error = await refusal(loadKem(name));
  expect(error.code).toBe('ERR_UNKNOWN_SCHEME');
  expect(error.message).toContain(`nearest are ${nearest}`);
});

test.each(['Kyber', 'kyber768', 'X25519Kyber768'])(
  '%s gets told that ML-KEM differs',
  async (name) => {
    expect((await refusal(loadKem(name))).message).toMatch(/ML-KEM.*differs/);
  },
);

test.each(['', '__proto__', 'constructor', 'x'.repeat(1e6), 'a\nb'])(
  'odd name %# gets a short, one-line error',
  async (name) => {
    const error = await refusal(loadKem(name));
    expect(error.code).toBe('ERR_UNKNOWN_SCHEME');
    expect(error.message).toMatch(/^.{20,250}$/);
  },
);

test.each([
  [[undefined], 'ERR_INVALID_TYPE'],
  [[768], 'ERR_INVALID_TYPE'],
  [['JarJar', 'wasm'], 'ERR_INVALID_TYPE'],
  [['JarJar', null], 'ERR_INVALID_TYPE'],
  [['JarJar', Promise.resolve({ backend: 'wasm' })], 'ERR_INVALID_TYPE'],
  [['JarJar', { backed: 'wasm' }], 'ERR_INVALID_OPTION'],
  [['X25519+JarJar', { backed: 'wasm' }], 'ERR_INVALID_OPTION'],
  [['JarJar', { backend: 'gpu' }], 'ERR_BACKEND_UNAVAILABLE'],
  [['Frodo-Challenge'], 'ERR_INSECURE_SCHEME'],
  [['Frodo-Challenge', { allowInsecure: 'no' }], 'ERR_INSECURE_SCHEME'],
])('loadKem(%j) rejects with %s', async (args, code) => {
  expect((await refusal(loadKem(...args))).code).toBe(code);
});

test('an insecure scheme needs its option even after it was loaded with it', async () => {
  expect((await loadKem('Frodo-Challenge', { allowInsecure: true })).status).toBe('insecure');
  expect((await refusal(loadKem('Frodo-Challenge'))).code).toBe('ERR_INSECURE_SCHEME');
});

test('the list of schemes and each Kem are frozen, and agree', async () => {
  const info = schemes.find(({ name }) => name === 'JarJar');
  const kem = await loadKem('JarJar');
  expect(Object.keys(info)).toEqual(['name', 'status', 'reusable', 'lengths']);
  expect(kem).toMatchObject(info);
  expect([schemes, info, info.lengths, kem, kem.lengths].every(Object.isFrozen)).toBe(true);
});

test.each([
  ['newhope', 'NewHope-512-Q769-CPA'],
  ['akcn', 'AKCN-E8-512-Q3329-CCA'],
  ['frodo', 'Frodo-Classical'],
  ['ml-kem', 'ML-KEM-512'],
  ['hybrid', 'X-Wing'],
])('lattice-kem/%s loads its own family, and only that', async (family, name) => {
  for (const entry of [
    await import(/* @vite-ignore */ `lattice-kem/${family}`),
    require(`lattice-kem/${family}`),
  ]) {
    const kem = await entry.loadKem(name);
    const { publicKey, secretKey } = kem.generateKeyPair();
    const { ciphertext, sharedSecret } = kem.encapsulate(publicKey);
    expect(kem.decapsulate(ciphertext, secretKey)).toEqual(sharedSecret);
    expect(entry.loadKemSync(name)).toBe(kem);
    const error = await refusal(entry.loadKem(family === 'newhope' ? 'ML-KEM-768' : 'JarJar'));
    expect(error.message).toContain('import from lattice-kem');
  }
});

test('keys, Kems and errors pass between the imported and the required package', async () => {
  const required = require('lattice-kem');
  expect(required.loadKem).not.toBe(imported.loadKem);
  const [first, second] = [await imported.loadKem('JarJar'), await required.loadKem('JarJar')];
  const { publicKey, secretKey } = first.generateKeyPair();
  const sent = encapsulateWithCoins(second, first.importPublicKey(publicKey), new Uint8Array(32));
  expect(second.decapsulate(sent.ciphertext, secretKey)).toEqual(sent.sharedSecret);
  expect(() => first.decapsulate(sent.ciphertext, secretKey)).toThrow(required.KemError);
  expect(new Error('other')).not.toBeInstanceOf(KemError);
});

test('a Kem still works after later schemes have grown its module’s memory', async () => {
  const kem = await loadKem('NewHope-512-CCA', { backend: 'wasm-simd' });
  const { publicKey, secretKey } = kem.generateKeyPair();
  const { ciphertext, sharedSecret } = kem.encapsulate(publicKey);
  const others = schemes.filter(({ name }) => name.startsWith('NewHope'));
  await Promise.all(others.map(({ name }) => loadKem(name, { backend: 'wasm-simd' })));
  expect(kem.decapsulate(ciphertext, secretKey)).toEqual(sharedSecret);
});

test('loadKemSync throws what loadKem rejects with, and needs loadKem for the scalar module', async () => {
  const { loadKem, loadKemSync } = require('lattice-kem/frodo');
  const codeOf = (...args) => {
    try {
      return loadKemSync(...args).backend;
    } catch (error) {
      return `${error.code}: ${error.message}`;
    }
  };
  expect(codeOf('Frodo-Classical', { backend: 'wasm-simd' })).toBe('wasm-simd');
  expect(codeOf('JarJar')).toMatch(/^ERR_UNKNOWN_SCHEME/);
  expect(codeOf('Frodo-Challenge')).toMatch(/^ERR_INSECURE_SCHEME/);
  expect(codeOf('Frodo-Classical', { backnd: 'wasm' })).toMatch(/^ERR_INVALID_OPTION/);
  expect(codeOf('Frodo-Classical', { backend: 'wasm' })).toMatch(/^ERR_BACKEND_UN.*use loadKem/);
  await loadKem('Frodo-Paranoid', { backend: 'wasm' });
  expect(codeOf('Frodo-Classical', { backend: 'wasm' })).toBe('wasm');
});
