import { loadKem } from 'lattice-kem';
import { writePublicKey, writeSecretKey } from 'lattice-kem/keys';
import { describe, expect, test, vi } from 'vitest';
import { expectRefusal, hex, sample } from './samples.js';

test('a key without its seed is written in expanded form, and in no other', async () => {
  const { kem, secret } = await sample('ML-KEM-768');
  const key = kem.importSecretKey(secret.bytes);
  expect(writeSecretKey(kem, key, 'pem')).toBe(secret.write('pem', 'expanded'));
  for (const [format, form] of [['jwk'], ['pem', 'seed'], ['der', 'both']]) {
    const attempt = () => writeSecretKey(kem, key, format, { form });
    expectRefusal(attempt, 'ERR_INVALID_KEY', 'imported in expanded form');
  }
});

test('DER owns its whole buffer', async () => {
  const keys = await sample('ML-KEM-768');
  for (const der of [keys.public.write('der'), keys.secret.write('der')]) {
    expect(der.buffer.byteLength).toBe(der.length);
  }
});

test.each([
  ['ML-KEM-768', 'ML-KEM-512'],
  ['ML-KEM-512', 'NewHope-512-Q3329-CCA'],
  ['ML-KEM-768', 'NewHope-512-CPA'],
  ['X-Wing', 'X25519MLKEM768'],
])('%s does not put its name on a key for %s, nor spend that key', async (name, otherName) => {
  const [kem, other] = await Promise.all([loadKem(name), loadKem(otherName)]);
  const { publicKey, secretKey } = other.generateKeyPair();
  const prepared = other.importPublicKey(publicKey);
  expectRefusal(() => writeSecretKey(kem, secretKey, 'pem'), 'ERR_INVALID_KEY', otherName);
  expectRefusal(() => writePublicKey(kem, prepared, 'pem'), 'ERR_INVALID_KEY', otherName);
  expect(secretKey.export()).toHaveLength(other.lengths.secretKey);
});

test('a wrong key, format or form is refused', async () => {
  const { kem, secretKey, seed, secret } = await sample('ML-KEM-768');
  const unreduced = Buffer.alloc(1184, 0xff);
  for (const [attempt, code, words] of [
    [() => writePublicKey(kem, secretKey, 'pem'), 'ERR_INVALID_TYPE', 'got a SecretKey'],
    [() => writePublicKey(kem, secret.bytes, 'pem'), 'ERR_INVALID_LENGTH', 'got 2400'],
    [() => writePublicKey(kem, unreduced, 'pem'), 'ERR_INVALID_KEY', 'modulus'],
    [() => writeSecretKey(kem, seed, 'pem'), 'ERR_INVALID_TYPE', 'must be a SecretKey'],
    [() => writeSecretKey(kem, secretKey, 'pem', 'both'), 'ERR_INVALID_TYPE', 'a plain object'],
    [() => secret.write(), 'ERR_INVALID_OPTION', 'one of pem, der, jwk, got undefined'],
    [() => secret.write(hex(seed)), 'ERR_INVALID_OPTION', 'got a long string'],
    [
      () => writeSecretKey(kem, secretKey, 'jwk', { alg: 'HPKE-9' }),
      'ERR_INVALID_OPTION',
      'HPKE-12',
    ],
    [() => writeSecretKey(kem, secretKey, 'pem', { alg: 'HPKE-12' }), 'ERR_INVALID_OPTION', 'jwk'],
    [() => writeSecretKey(kem, secretKey, 'pem', Promise.resolve()), 'ERR_INVALID_TYPE', 'await'],
    [() => secret.write('pem', 'raw'), 'ERR_INVALID_OPTION', 'got "raw"'],
    [() => secret.write('jwk', 'both'), 'ERR_INVALID_OPTION', 'the only one for a JWK'],
  ]) {
    expectRefusal(attempt, code, words);
  }
  secretKey.destroy();
  expectRefusal(() => secret.write('pem'), 'ERR_KEY_DESTROYED', 'destroyed');
});

test('a request for encryption is refused, not ignored', async () => {
  const { kem, secretKey } = await sample('ML-KEM-768');
  const attempt = () => writeSecretKey(kem, secretKey, 'pem', { passphrase: 'test' });
  expectRefusal(attempt, 'ERR_INVALID_OPTION', 'Unknown option "passphrase"');
});

test('X-Wing has only the seed form', async () => {
  const { secret } = await sample('X-Wing');
  expectRefusal(() => secret.write('pem', 'expanded'), 'ERR_INVALID_OPTION', 'only one for X-Wing');
});

test('a scheme with no standard encoding is pointed to export()', async () => {
  const kem = await loadKem('NewHope-512-CPA');
  const { publicKey, secretKey } = kem.generateKeyPair();
  expectRefusal(() => writePublicKey(kem, publicKey, 'pem'), 'ERR_UNSUPPORTED_SCHEME', 'export()');
  expectRefusal(() => writeSecretKey(kem, secretKey, 'pem'), 'ERR_UNSUPPORTED_SCHEME', 'export()');
});

describe('temporary copies of a secret', () => {
  /** Counts the arrays made during `task` that afterwards hold one of `traces`. */
  function copiesLeftBy(task, traces) {
    const made = [];
    const record = (array) => {
      made.push(array);
      return array;
    };
    const { slice } = Uint8Array.prototype;
    Uint8Array.prototype.slice = function (...range) {
      return record(slice.apply(this, range));
    };
    const construct = (target, args) => record(new target(...args));
    vi.stubGlobal('Uint8Array', new Proxy(Uint8Array, { construct }));
    try {
      task();
    } finally {
      vi.unstubAllGlobals();
      delete Uint8Array.prototype.slice;
    }
    return made.filter((array) => traces.some((trace) => Buffer.from(array).includes(trace)))
      .length;
  }

  test.each([
    ['pem', 'seed'],
    ['pem', 'expanded'],
    ['pem', 'both'],
    ['der', 'both'],
    ['jwk', 'seed'],
  ])('are wiped for %s in the form %s', async (format, form) => {
    const keys = await sample('ML-KEM-768');
    const file = keys.secret.write(format, form);
    const text = format === 'pem' ? file.slice(60, 80) : keys.secret.write('jwk').priv;
    const traces = [keys.seed.subarray(0, 32), keys.secret.bytes.subarray(0, 32), text];

    const returned = format === 'der' ? 1 : 0;
    expect(copiesLeftBy(() => keys.secret.write(format, form), traces)).toBe(returned);
    expect(copiesLeftBy(() => keys.secret.read(file).destroy(), traces)).toBe(0);
    expect(copiesLeftBy(() => expect(() => keys.public.read(file)).toThrow(), traces)).toBe(0);
    expect(copiesLeftBy(() => keys.secretKey.export(), traces)).toBe(1);
  });

  test('are wiped for an age identity', async () => {
    const keys = await sample('X-Wing');
    const file = keys.secret.write('age');
    const traces = [keys.seed, file.slice(20, 60)];
    expect(copiesLeftBy(() => keys.secret.write('age'), traces)).toBe(0);
    expect(copiesLeftBy(() => keys.secret.read(Buffer.from(file)).destroy(), traces)).toBe(0);
  });
});
