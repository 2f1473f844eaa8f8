// What a caller's own objects and code can do to a call: subclasses, getters, proxies and shims.
import { readonly, ref } from '@vue/reactivity';
import { loadKem } from 'lattice-kem';
import { encapsulateWithCoins } from 'lattice-kem/hazmat';
import { withX25519 } from 'lattice-kem/hybrid';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { internalsOf } from '../src/core/kem.js';
import { seededBytes } from './support/random.js';

const coded = (code, message = '') =>
  expect.objectContaining({ code, message: expect.stringContaining(message) });

/** The same bytes in an array whose every method and getter fails the test. */
function trapped(bytes) {
  class Trapped extends Uint8Array {
    constructor(size) {
      super(size);
    }
  }
  const array = new Trapped(bytes);
  const names = Reflect.ownKeys(Object.getPrototypeOf(Uint8Array.prototype));
  for (const name of [...names, 'then']) {
    Object.defineProperty(array, name, { get: () => expect.unreachable(`read ${String(name)}`) });
  }
  return array;
}

describe.each(['ML-KEM-768', 'X25519+ML-KEM-768'])('%s', (name) => {
  async function exchange() {
    const kem = await loadKem(name);
    const [seed, coins] = ['seed', 'coins'].map((part) => seededBytes(part, kem.lengths[part]));
    const pair = kem.keyPairFromSeed(seed);
    return { kem, seed, coins, ...pair, sent: encapsulateWithCoins(kem, pair.publicKey, coins) };
  }

  test('runs no code of a byte argument', async () => {
    const { kem, seed, coins, publicKey, secretKey, sent } = await exchange();
    expect(kem.keyPairFromSeed(trapped(seed)).publicKey).toEqual(publicKey);
    expect(encapsulateWithCoins(kem, trapped(publicKey), trapped(coins))).toEqual(sent);
    expect(kem.importPublicKey(trapped(publicKey)).export()).toEqual(publicKey);
    const imported = kem.importSecretKey(trapped(secretKey.export()));
    expect(kem.decapsulate(trapped(sent.ciphertext), imported)).toEqual(sent.sharedSecret);
  });

  test('keeps its own coins when an argument encapsulates as it is read', async () => {
    const { kem, publicKey, secretKey } = await exchange();
    const nested = vi.fn(() => kem.encapsulate(publicKey));
    const intercept =
      (trap) =>
      (...args) => {
        nested();
        return Reflect[trap](...args);
      };
    const handler = { get: intercept('get'), getPrototypeOf: intercept('getPrototypeOf') };
    const key = new Proxy(kem.importPublicKey(publicKey), handler);
    const [first, second] = [kem.encapsulate(key), kem.encapsulate(key)];
    expect(nested).toHaveBeenCalled();
    expect(first.sharedSecret).not.toEqual(second.sharedSecret);
    expect(kem.decapsulate(first.ciphertext, secretKey)).toEqual(first.sharedSecret);
  });

  test('refuses bytes that reading another argument took away', async () => {
    const { kem, publicKey } = await exchange();
    const options = {
      get precompute() {
        structuredClone(publicKey.buffer, { transfer: [publicKey.buffer] });
        return true;
      },
    };
    expect(() => kem.importPublicKey(publicKey, options)).toThrow(
      coded('ERR_INVALID_TYPE', 'transferred'),
    );
  });

  test.each([
    ['a plain Proxy', (object) => new Proxy(object, {})],
    ['two of them', (object) => new Proxy(new Proxy(object, {}), {})],
    ['Vue’s ref', (object) => ref(object).value],
    ['Vue’s readonly', (object) => readonly({ object }).object],
  ])('a Kem and its keys work behind %s', async (_, wrap) => {
    const { coins, publicKey, sent, ...plain } = await exchange();
    const [kem, secretKey] = [wrap(plain.kem), wrap(plain.secretKey)];
    const imported = wrap(kem.importPublicKey(publicKey, { precompute: true }));
    expect(imported.export()).toEqual(publicKey);
    expect(encapsulateWithCoins(kem, imported, coins)).toEqual(sent);
    expect(kem.decapsulate(sent.ciphertext, secretKey)).toEqual(sent.sharedSecret);
    expect(kem.getPublicKey(secretKey)).toEqual(publicKey);
    expect(secretKey.export()).toEqual(plain.secretKey.export());
    expect(secretKey.exportSeed()).toEqual(plain.seed);
    expect((await withX25519(wrap(await loadKem('JarJar')))).name).toBe('X25519+JarJar');
    secretKey.destroy();
    expect(() => plain.secretKey.export()).toThrow(coded('ERR_KEY_DESTROYED'));
  });

  test('imports take their options, and refuse anything else', async () => {
    const { kem, publicKey, secretKey } = await exchange();
    for (const [call, bytes] of [
      [kem.importPublicKey, publicKey],
      [kem.importSecretKey, secretKey.export()],
    ]) {
      expect(call(bytes, {}).export()).toEqual(bytes);
      for (const options of [0, null, [], Promise.resolve({ precompute: true })]) {
        expect(() => call(bytes, options)).toThrow(coded('ERR_INVALID_TYPE', 'plain object'));
      }
      expect(() => call(bytes, { precomputed: true })).toThrow(coded('ERR_INVALID_OPTION'));
      expect(() => call(bytes, { precompute: 'yes' })).toThrow(coded('ERR_INVALID_TYPE'));
    }
  });
});

test('a method taken off its key gives a coded error', async () => {
  const { destroy } = (await loadKem('JarJar')).generateKeyPair().secretKey;
  expect(() => destroy()).toThrow(coded('ERR_INVALID_TYPE'));
});

test('a single-use key cannot give its public key, and is not spent by the attempt', async () => {
  const kem = await loadKem('NewHope-512-CPA');
  const { publicKey, secretKey } = kem.generateKeyPair();
  const { ciphertext, sharedSecret } = kem.encapsulate(publicKey);
  expect(() => kem.getPublicKey(secretKey)).toThrow(coded('ERR_UNSUPPORTED_SCHEME'));
  expect(kem.decapsulate(ciphertext, secretKey)).toEqual(sharedSecret);
});

describe('a shim for getRandomValues', () => {
  afterEach(() => vi.restoreAllMocks());
  const shim = (fill) => vi.spyOn(crypto, 'getRandomValues').mockImplementation(fill);
  const bytes = (length) => seededBytes('shim', length);

  test.each([
    ['returns other bytes', (target) => bytes(target.length)],
    ['fills only the start', (target) => target.set(bytes(256))],
    ['fills later', async (target) => target.set(await bytes(target.length))],
  ])('that %s is refused, and leaves nothing in use', async (_, fill) => {
    const kem = await loadKem('ML-KEM-512');
    vi.spyOn(Date, 'now').mockReturnValue(0);
    const { publicKey } = kem.generateKeyPair();
    const spy = shim(fill);
    expect(() => kem.generateKeyPair()).toThrow(coded('ERR_RANDOM_UNAVAILABLE', 'did not fill'));
    await Promise.resolve();
    expect(() => kem.encapsulate(publicKey)).toThrow(coded('ERR_RANDOM_UNAVAILABLE'));
    spy.mockRestore();
    expect(kem.generateKeyPair().publicKey).not.toEqual(publicKey);
  });

  test('serves no key once it is removed, even under a frozen clock', async () => {
    const kem = await loadKem('ML-KEM-512');
    const seed = () => kem.generateKeyPair().secretKey.exportSeed();
    vi.spyOn(Date, 'now').mockReturnValue(0);
    const spy = shim((target) => target.fill(7));
    expect(seed()).toEqual(new Uint8Array(64).fill(7));
    spy.mockRestore();
    expect(seed()).not.toEqual(new Uint8Array(64).fill(7));
  });
});

test.each(['ML-KEM-512', 'X-Wing', 'NewHope-512-CCA'])(
  'generated keys of %s work and can be destroyed, however many are made after them',
  async (name) => {
    const kem = await loadKem(name, { backend: 'wasm-simd' });
    const live = [];
    for (const [step, choice] of seededBytes(name, 1500).entries()) {
      // Long runs of new keys first, so that buffers are recycled before their keys are used.
      if (step < 40 || choice < 200) live.push(kem.generateKeyPair());
      else {
        const index = choice % 2 ? live.length - 1 : (choice * step) % live.length;
        const { publicKey, secretKey } = live[index];
        const { ciphertext, sharedSecret } = kem.encapsulate(publicKey);
        if (choice % 3) expect(kem.decapsulate(ciphertext, secretKey)).toEqual(sharedSecret);
        if (choice % 5 > 1) continue;
        live.splice(index, 1)[0].secretKey.destroy();
        expect(() => secretKey.export()).toThrow(coded('ERR_KEY_DESTROYED'));
      }
    }
    for (const { publicKey, secretKey } of live) {
      expect(Buffer.compare(kem.getPublicKey(secretKey), publicKey)).toBe(0);
    }
  },
);

test('a key whose buffer was recycled is not generated again to be destroyed or to give its seed', async () => {
  const kem = await loadKem('ML-KEM-1024');
  const [old, other] = Array.from({ length: 20 }, () => kem.generateKeyPair());
  const generate = vi.spyOn(internalsOf(kem).engine, 'generate');
  expect(old.secretKey.exportSeed()).toHaveLength(64);
  old.secretKey.destroy();
  expect(() => old.secretKey.export()).toThrow(coded('ERR_KEY_DESTROYED'));
  expect(generate).not.toHaveBeenCalled();
  expect(kem.getPublicKey(other.secretKey)).toEqual(other.publicKey);
  expect(generate).toHaveBeenCalledOnce();
});
