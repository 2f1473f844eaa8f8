import { createHash } from 'node:crypto';
import { reactive } from '@vue/reactivity';
import { schemes } from 'lattice-kem';
import {
  decryptSecretKey,
  encryptSecretKey,
  fingerprint,
  identifyKey,
  readPublicKey,
  readSecretKey,
  writePublicKey,
  writeSecretKey,
} from 'lattice-kem/keys';
import { afterEach, describe, expect, test, vi } from 'vitest';
import {
  certificate,
  encrypted,
  expectRefusal,
  expectRejection,
  hex,
  PASSPHRASE,
  pem,
  sample,
} from './samples.js';

const reusable = schemes.filter((scheme) => scheme.reusable).map(({ name }) => name);

function formatsOf(name) {
  if (name === 'X-Wing') return ['jwk', 'pem', 'der', 'age'];
  return /^(ML-KEM|e?FrodoKEM-(976|1344))-/.test(name) ? ['jwk', 'pem', 'der'] : ['jwk'];
}

afterEach(() => vi.unstubAllGlobals());

test.each([...reusable, 'X25519+ML-KEM-768', 'X25519+FrodoKEM-640-AES'])(
  '%s is written, recognised and read in each of its formats, with no random source',
  async (scheme) => {
    const keys = await sample(scheme);
    vi.stubGlobal('crypto', undefined);
    expect(keys.kem.generateKeyPair).toThrow('No secure random source');
    for (const format of ['pem', 'der', 'jwk', 'age']) {
      for (const kind of ['public', 'secret']) {
        const { write, read, bytes } = keys[kind];
        if (!formatsOf(scheme).includes(format)) {
          expect(() => write(format)).toThrow(
            expect.objectContaining({ code: 'ERR_UNSUPPORTED_SCHEME' }),
          );
          continue;
        }
        const file = write(format);
        expect(identifyKey(file)).toEqual({ scheme, kind, format });
        expect(hex(read(file).export())).toBe(hex(bytes));
      }
    }
  },
);

test('an expanded ML-KEM key gives its public key with no random source', async () => {
  const { kem, secret, publicKey } = await sample('ML-KEM-768');
  vi.stubGlobal('crypto', undefined);
  expect(kem.getPublicKey(secret.read(secret.write('pem', 'expanded')))).toEqual(publicKey);
});

describe('a JWK of our convention', () => {
  const names = ['NewHope-512-CCA', 'FrodoKEM-976-AES', 'X25519MLKEM768', 'X25519+X-Wing'];

  test.each(names)('holds the name and the exported keys of %s', async (alg) => {
    const { publicKey, secret } = await sample(alg);
    const [pub, priv] = [publicKey, secret.bytes].map((key) =>
      Buffer.from(key).toString('base64url'),
    );
    expect(secret.write('jwk')).toEqual({ kty: 'AKP', alg, pub, priv });
  });

  test.each(names)('for %s is refused if its parts disagree', async (name) => {
    const { secret } = await sample(name);
    const jwk = secret.write('jwk');
    const { pub, priv } = (await sample(name, 'another')).secret.write('jwk');
    for (const damaged of [
      { ...jwk, pub },
      { ...jwk, priv: priv.slice(0, 40) + jwk.priv.slice(40) },
    ]) {
      expect(() => secret.read(damaged)).toThrow(/consistent|hash/);
    }
  });

  test('is named to the reader of a scheme with the same lengths', async () => {
    const { secret } = await sample('FrodoKEM-640-AES');
    const jwk = (await sample('FrodoKEM-640-SHAKE')).secret.write('jwk');
    expectRefusal(() => secret.read(jwk), 'ERR_INVALID_KEY', 'secret key for FrodoKEM-640-SHAKE');
  });
});

describe('identifyKey', () => {
  test('calls a file secret if any key in it is', async () => {
    const keys = await sample('ML-KEM-768');
    const publicPem = keys.public.write('pem');
    expect(identifyKey(publicPem + keys.secret.write('pem')).kind).toBe('secret');
    const locked = pem('ENCRYPTED PRIVATE KEY', encrypted(keys.secret.write('der')));
    expectRefusal(() => identifyKey(publicPem + locked), 'ERR_ENCRYPTED_KEY', 'hides it');
  });

  test('refuses foreign, mixed and damaged keys', async () => {
    const [mlKem, xWing] = [(await sample('ML-KEM-768')).public, (await sample('X-Wing')).public];
    const jwk = mlKem.write('jwk');
    for (const [input, code, words] of [
      [{ ...jwk, alg: 'ML-DSA-65' }, 'ERR_INVALID_KEY', 'got a public key for ML-DSA-65'],
      [{ ...jwk, alg: 'NewHope-512-CPA' }, 'ERR_INVALID_KEY', 'NewHope-512-CPA'],
      [mlKem.write('pem') + xWing.write('pem'), 'ERR_INVALID_KEY', /ML-KEM-768 and .*X-Wing/],
      [{ ...jwk, alg: 'ML-KEM-512' }, 'ERR_INVALID_ENCODING', '800 bytes'],
      [xWing.write('age').slice(0, -1), 'ERR_INVALID_ENCODING', 'cut short'],
      [mlKem.bytes, 'ERR_INVALID_ENCODING', 'binary data'],
      [undefined, 'ERR_INVALID_TYPE', 'got undefined'],
    ]) {
      expectRefusal(() => identifyKey(input), code, words);
    }
  });
});

test('a fingerprint is SHA-256 of the raw public key, and of nothing else', async () => {
  const { kem, publicKey, secretKey, ...keys } = await sample('X-Wing');
  const digest = createHash('sha256').update(publicKey).digest('hex');
  const shared = new Uint8Array(new SharedArrayBuffer(publicKey.length));
  shared.set(publicKey);
  for (const key of [publicKey, shared, kem.importPublicKey(publicKey)]) {
    expect(await fingerprint(key)).toBe(digest);
  }
  await expectRejection(fingerprint(secretKey), 'ERR_INVALID_TYPE', 'got a SecretKey');
  await expectRejection(fingerprint(keys.public.write('pem')), 'ERR_INVALID_TYPE', 'readPublicKey');
});

test.each(['ML-KEM-512', 'X-Wing', 'FrodoKEM-976-AES'])(
  'a file or a seed of %s has no fingerprint',
  async (name) => {
    const keys = await sample(name);
    const text = keys.public.write('pem');
    const spki = keys.public.write('der');
    for (const file of [
      Buffer.from(text),
      Buffer.from(`\ufeff公钥\n${text}`, 'utf16le'),
      Buffer.from(JSON.stringify(keys.public.write('jwk'))),
      Buffer.from(hex(keys.publicKey)),
      Buffer.from(keys.secret.write('pem')),
      spki,
      Buffer.concat([spki, Buffer.from('\n')]),
      certificate(spki),
      keys.secret.write('der'),
    ]) {
      await expectRejection(fingerprint(file), 'ERR_INVALID_ENCODING', 'readPublicKey');
    }
    for (const length of [0, 32, 64]) {
      const seed = keys.publicKey.subarray(0, length);
      await expectRejection(fingerprint(seed), 'ERR_INVALID_ENCODING', `only ${length} bytes`);
    }
  },
);

describe("a user's slip is explained", () => {
  test('a PEM where a key is expected', async () => {
    const { kem, ...keys } = await sample('ML-KEM-768');
    const [publicPem, secretPem] = [keys.public.write('pem'), keys.secret.write('pem')];
    for (const use of [
      () => kem.encapsulate(publicPem),
      () => kem.importPublicKey(publicPem),
      () => kem.importSecretKey(secretPem),
      () => kem.decapsulate(new Uint8Array(1088), secretPem),
      () => writePublicKey(kem, publicPem, 'jwk'),
      () => writeSecretKey(kem, secretPem, 'jwk'),
    ]) {
      expectRefusal(use, 'ERR_INVALID_TYPE', 'readPublicKey or readSecretKey');
    }
  });
});

test.each([
  ['a Proxy', (value) => new Proxy(value, {})],
  ["Vue's reactive()", (value) => reactive({ value }).value],
  ['a Proxy, with a copy of the Kem', (value) => new Proxy(value.name ? { ...value } : value, {})],
])('keys and JWKs work behind %s', async (_name, wrap) => {
  const keys = await sample('ML-KEM-512');
  const [kem, secretKey] = [wrap(keys.kem), wrap(keys.secretKey)];
  const publicKey = wrap(kem.importPublicKey(keys.publicKey));
  expect(writePublicKey(kem, publicKey, 'pem')).toBe(keys.public.write('pem'));
  expect(await fingerprint(publicKey)).toBe(await fingerprint(keys.publicKey));
  const expanded = writeSecretKey(kem, secretKey, 'pem', wrap({ form: 'expanded' }));
  expect(readSecretKey(kem, expanded).export()).toEqual(keys.secret.bytes);
  const set = wrap({ keys: [keys.public.write('jwk')] });
  expect(readPublicKey(kem, set).export()).toEqual(keys.publicKey);
  const locked = await encryptSecretKey(kem, secretKey, PASSPHRASE);
  expect((await decryptSecretKey(kem, locked, PASSPHRASE)).export()).toEqual(keys.secret.bytes);
});

test("a caller's getters run once, and its array methods never", async () => {
  const keys = await sample('ML-KEM-512');
  const reads = [];
  const get = (target, name) => {
    if (typeof name === 'string') reads.push(name);
    return target[name];
  };
  keys.secret.read(new Proxy(keys.secret.write('jwk'), { get }));
  expect(reads).toEqual([...new Set(reads)]);
  reads.length = 0;
  writeSecretKey(keys.kem, keys.secretKey, 'pem', new Proxy({ form: 'both' }, { get }));
  expect(reads).toEqual([...new Set(reads)]);

  const trapped = (bytes) => {
    const trap = { get: () => expect.unreachable("the caller's code ran") };
    const names = ['length', 'buffer', 'constructor', 'subarray', 'slice', Symbol.iterator];
    return Object.defineProperties(
      Uint8Array.from(bytes),
      Object.fromEntries(names.map((name) => [name, trap])),
    );
  };
  expect(writePublicKey(keys.kem, trapped(keys.publicKey), 'pem')).toBe(keys.public.write('pem'));
  expect(keys.secret.read(trapped(keys.secret.write('der'))).export()).toEqual(keys.secret.bytes);
  expect(await fingerprint(trapped(keys.publicKey))).toBe(await fingerprint(keys.publicKey));
});
