import { inspect } from 'node:util';
import { serialize } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { reactive } from '@vue/reactivity';
import { loadKem } from 'lattice-kem';
import { encapsulateWithCoins } from 'lattice-kem/hazmat';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { seededBytes } from './support/random.js';
import { testedBackends } from './support/requirements.js';

const coded = (code, message = '') =>
  expect.objectContaining({ name: 'KemError', code, message: expect.stringContaining(message) });

function filled(buffer, bytes, offset = 0) {
  new Uint8Array(buffer).set(bytes, offset);
  return buffer;
}

const byteForms = {
  Buffer: (bytes) => Buffer.from(bytes),
  ArrayBuffer: (bytes) => bytes.slice().buffer,
  DataView: (bytes) =>
    new DataView(filled(new ArrayBuffer(bytes.length + 9), bytes, 5), 5, bytes.length),
  'an offset view': (bytes) =>
    new Uint8Array(filled(new ArrayBuffer(bytes.length + 9), bytes, 3), 3, bytes.length),
  Uint32Array: (bytes) => new Uint32Array(bytes.slice().buffer),
  SharedArrayBuffer: (bytes) => filled(new SharedArrayBuffer(bytes.length), bytes),
  'a view of shared memory': (bytes) =>
    new Uint8Array(filled(new SharedArrayBuffer(bytes.length), bytes)),
  'a view from another realm': (bytes) => runInNewContext('Uint8Array.from(bytes)', { bytes }),
  'a buffer from another realm': (bytes) =>
    runInNewContext('Uint8Array.from(bytes).buffer', { bytes }),
};

describe.each(testedBackends())('%s', (backend) => {
  const load = (name = 'NewHope-512-CCA') => loadKem(name, { backend });

  test.each(Object.entries(byteForms))(
    '%s serves wherever bytes do, and is left as it was',
    async (_, convert) => {
      const kem = await load();
      const [seed, coins] = [seededBytes('seed', 64), seededBytes('coins', 32)];
      const { publicKey, secretKey } = kem.keyPairFromSeed(seed);
      const sent = encapsulateWithCoins(kem, publicKey, coins);
      const inputs = [seed, coins, publicKey, secretKey.export(), sent.ciphertext].map(convert);
      const before = inspect(inputs, { maxArrayLength: null, depth: 3 });

      expect(kem.keyPairFromSeed(inputs[0]).publicKey).toEqual(publicKey);
      expect(encapsulateWithCoins(kem, inputs[2], inputs[1])).toEqual(sent);
      expect(kem.importPublicKey(inputs[2]).export()).toEqual(publicKey);
      expect(kem.decapsulate(inputs[4], kem.importSecretKey(inputs[3]))).toEqual(sent.sharedSecret);
      expect(inspect(inputs, { maxArrayLength: null, depth: 3 })).toBe(before);
    },
  );

  test('each output owns its whole buffer', async () => {
    const kem = await load('ML-KEM-512');
    const { publicKey, secretKey } = kem.generateKeyPair();
    const { ciphertext, sharedSecret } = kem.encapsulate(publicKey);
    const outputs = [
      publicKey,
      ciphertext,
      sharedSecret,
      kem.decapsulate(ciphertext, secretKey),
      secretKey.export(),
      secretKey.exportSeed(),
      kem.importPublicKey(Buffer.from(publicKey)).export(),
    ];
    for (const output of outputs) {
      expect(output.constructor).toBe(Uint8Array);
      expect(output.buffer.byteLength).toBe(output.length);
    }
  });

  test('keys do not change when their inputs or exports do', async () => {
    const kem = await load('ML-KEM-512');
    const seed = Buffer.from(seededBytes('seed', 64));
    const { publicKey, secretKey } = kem.keyPairFromSeed(seed);
    const source = Buffer.from(publicKey);
    const prepared = kem.importPublicKey(source);
    for (const bytes of [
      seed,
      source,
      prepared.export(),
      secretKey.export(),
      secretKey.exportSeed(),
    ])
      bytes.fill(0);
    const { ciphertext, sharedSecret } = kem.encapsulate(prepared);
    expect(kem.decapsulate(ciphertext, secretKey)).toEqual(sharedSecret);
    expect(prepared.export()).toEqual(publicKey);
    expect(secretKey.exportSeed()).toEqual(seededBytes('seed', 64));
  });

  test('a wrong length says what was expected and what came', async () => {
    const kem = await load();
    const { publicKey, secretKey } = kem.generateKeyPair();
    const calls = {
      seed: (bytes) => kem.keyPairFromSeed(bytes),
      publicKey: (bytes) => kem.encapsulate(bytes),
      secretKey: (bytes) => kem.importSecretKey(bytes),
      ciphertext: (bytes) => kem.decapsulate(bytes, secretKey),
      coins: (bytes) => encapsulateWithCoins(kem, publicKey, bytes),
    };
    for (const [argument, call] of Object.entries(calls)) {
      const expected = kem.lengths[argument];
      for (const length of [0, expected - 1, expected + 1]) {
        const message = `${argument} must be ${expected} bytes, got ${length}`;
        expect(() => call(new Uint8Array(length))).toThrow(coded('ERR_INVALID_LENGTH', message));
      }
    }
  });

  test('a wrong type is named, and its value is not shown', async () => {
    const kem = await load();
    const { publicKey, secretKey } = kem.generateKeyPair();
    const { ciphertext } = kem.encapsulate(publicKey);
    const fake = { length: 928, byteLength: 928, [Symbol.toStringTag]: 'ArrayBuffer' };
    for (const value of [undefined, null, 928, 'hunter2', [...publicKey], {}, fake, secretKey]) {
      expect(() => kem.encapsulate(value)).toThrow(coded('ERR_INVALID_TYPE'));
      expect(() => kem.importSecretKey(value)).toThrow(coded('ERR_INVALID_TYPE'));
      expect(() => kem.importSecretKey(value)).not.toThrow('hunter2');
    }
    for (const value of [undefined, secretKey.export(), kem.importPublicKey(publicKey), {}]) {
      expect(() => kem.decapsulate(ciphertext, value)).toThrow(
        coded('ERR_INVALID_TYPE', 'SecretKey'),
      );
    }
    expect(() => encapsulateWithCoins(load(), publicKey, publicKey)).toThrow(
      coded('ERR_INVALID_TYPE', 'await'),
    );
  });

  test.each(['NewHope-USENIX', 'NewHope-1024-CPA'])(
    'a key of %s decapsulates once, and a refused call does not spend it',
    async (name) => {
      const [kem, other] = [await load(name), await load('NewHope-USENIX-Tor')];
      const { publicKey, secretKey } = kem.generateKeyPair();
      const { ciphertext, sharedSecret } = kem.encapsulate(publicKey);
      expect(() => kem.decapsulate(ciphertext.subarray(1), secretKey)).toThrow(
        coded('ERR_INVALID_LENGTH'),
      );
      expect(() => other.decapsulate(new Uint8Array(2048), secretKey)).toThrow(
        coded('ERR_INVALID_KEY', name),
      );
      expect(() => other.encapsulate(kem.importPublicKey(publicKey))).toThrow(
        coded('ERR_INVALID_KEY', name),
      );
      expect(kem.decapsulate(ciphertext, secretKey)).toEqual(sharedSecret);
      expect(() => kem.decapsulate(ciphertext, secretKey)).toThrow(coded('ERR_KEY_DESTROYED'));
      expect(() => secretKey.export()).toThrow(coded('ERR_KEY_DESTROYED'));
    },
  );

  test('a single-use key is spent even if its destroy method was replaced', async () => {
    const kem = await load('JarJar');
    const { publicKey, secretKey } = kem.generateKeyPair();
    const { ciphertext } = kem.encapsulate(publicKey);
    secretKey.destroy = () => {};
    kem.decapsulate(ciphertext, secretKey);
    expect(() => kem.decapsulate(ciphertext, secretKey)).toThrow(coded('ERR_KEY_DESTROYED'));
  });

  test('a reusable key works until it is destroyed or disposed of', async () => {
    const kem = await load('ML-KEM-768');
    for (const end of ['destroy', Symbol.dispose]) {
      const { publicKey, secretKey } = kem.generateKeyPair();
      const { ciphertext, sharedSecret } = kem.encapsulate(publicKey);
      expect(kem.decapsulate(ciphertext, secretKey)).toEqual(sharedSecret);
      expect(kem.decapsulate(ciphertext, secretKey)).toEqual(sharedSecret);
      secretKey[end]();
      secretKey[end]();
      for (const use of [
        () => kem.decapsulate(ciphertext, secretKey),
        () => secretKey.export(),
        () => secretKey.exportSeed(),
      ]) {
        expect(use).toThrow(coded('ERR_KEY_DESTROYED'));
      }
    }
  });

  test('live keys are untouched by the keys made and destroyed around them', async () => {
    const kem = await load('JarJar');
    const exchanges = Array.from({ length: 60 }, (_, i) => {
      const spare = kem.generateKeyPair().secretKey;
      if (i % 3) spare.destroy();
      const { publicKey, secretKey } = kem.generateKeyPair();
      spare.destroy();
      return { secretKey, ...kem.encapsulate(publicKey) };
    });
    for (const { ciphertext, secretKey, sharedSecret } of exchanges) {
      expect(kem.decapsulate(ciphertext, secretKey)).toEqual(sharedSecret);
    }
  });

  test('ML-KEM imports a seed or an expanded key, and remembers only a seed', async () => {
    const kem = await load('ML-KEM-1024');
    const { secretKey } = kem.generateKeyPair();
    expect(kem.importSecretKey(secretKey.exportSeed()).export()).toEqual(secretKey.export());
    expect(kem.importSecretKey(secretKey.export()).exportSeed()).toBeUndefined();
    expect(() => kem.importSecretKey(new Uint8Array(32))).toThrow(
      coded('ERR_INVALID_LENGTH', '64-byte seed'),
    );
    expect((await load()).generateKeyPair().secretKey.exportSeed()).toBeUndefined();
  });

  test('a secret key shows nothing when it is logged', async () => {
    const kem = await load('ML-KEM-512');
    const [first, second] = [kem.generateKeyPair(), kem.generateKeyPair()].map(({ secretKey }) =>
      inspect(secretKey, { showHidden: true, showProxy: true, depth: 9, getters: true }),
    );
    expect(first).toBe(second);
    expect(first).not.toMatch(/Array|Buffer/);
  });

  test('a key refuses to be stored or sent, which would lose it', async () => {
    const kem = await load('ML-KEM-512');
    const { publicKey, secretKey } = kem.generateKeyPair();
    const { port1 } = new MessageChannel();
    for (const plain of [secretKey, kem.importPublicKey(publicKey)]) {
      for (const key of [plain, { ...plain }, new Proxy(plain, {}), reactive({ plain }).plain]) {
        expect(() => JSON.stringify({ key })).toThrow(/export\(\).*writeSecretKey/);
        expect(() => JSON.stringify(key)).toThrow(coded('ERR_INVALID_TYPE'));
        for (const clone of [structuredClone, serialize, (value) => port1.postMessage(value)]) {
          expect(() => clone({ key })).toThrow(/could not be cloned/);
        }
      }
    }
    port1.close();
    expect(kem.getPublicKey(secretKey)).toEqual(publicKey);
  });

  test('methods work when detached from their Kem', async () => {
    const { generateKeyPair, encapsulate, decapsulate } = await load();
    const { publicKey, secretKey } = generateKeyPair();
    const { ciphertext, sharedSecret } = encapsulate(publicKey);
    expect(decapsulate(ciphertext, secretKey)).toEqual(sharedSecret);
  });
});

describe('randomness', () => {
  afterEach(() => {
    vi.restoreAllMocks();
    vi.unstubAllGlobals();
  });

  /** Moves the clock so far that no earlier draw may be used. */
  let hours = 0;
  const jumpClock = () => vi.spyOn(Date, 'now').mockReturnValue(++hours * 3_600_000);

  test('seeds and coins are the platform’s bytes, each used once and zeroed as it leaves', async () => {
    const kem = await loadKem('ML-KEM-512');
    let pool: Uint8Array;
    vi.spyOn(crypto, 'getRandomValues').mockImplementation((target) => {
      target.set(seededBytes('platform', target.length));
      pool = target;
      return target;
    });
    jumpClock();
    const { publicKey, secretKey } = kem.generateKeyPair();
    const stream = seededBytes('platform', 96);
    expect(secretKey.exportSeed()).toEqual(stream.subarray(0, 64));
    expect(kem.encapsulate(publicKey)).toEqual(
      encapsulateWithCoins(kem, publicKey, stream.subarray(64)),
    );
    expect(pool.subarray(0, 96)).toEqual(new Uint8Array(96));
  });

  test('no seed repeats across many draws', async () => {
    const kem = await loadKem('ML-KEM-512');
    jumpClock();
    const halves = Array.from({ length: 300 }, () => {
      const seed = kem.generateKeyPair().secretKey.exportSeed();
      return [seed.subarray(0, 32).join(), seed.subarray(32).join()];
    });
    expect(new Set(halves.flat()).size).toBe(600);
  });

  test.each([6, -1])(
    'bytes drawn earlier are dropped once the clock has moved by %i ms',
    async (shift) => {
      const kem = await loadKem('JarJar');
      const clock = jumpClock();
      kem.generateKeyPair();
      const draw = vi.spyOn(crypto, 'getRandomValues');
      clock.mockReturnValue(Date.now() + shift);
      kem.generateKeyPair();
      expect(draw).toHaveBeenCalledOnce();
    },
  );

  test('a missing source is an error, never a weaker substitute', async () => {
    const kem = await loadKem('JarJar');
    const { publicKey } = kem.generateKeyPair();
    jumpClock();
    vi.stubGlobal('crypto', undefined);
    expect(() => kem.generateKeyPair()).toThrow(coded('ERR_RANDOM_UNAVAILABLE', 'getRandomValues'));
    expect(() => kem.encapsulate(publicKey)).toThrow(coded('ERR_RANDOM_UNAVAILABLE'));
  });
});
