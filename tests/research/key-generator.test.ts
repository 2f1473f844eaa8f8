import { loadKem } from 'lattice-kem';
import { keyGenerator, loadCustomKem } from 'lattice-kem/research';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { internalsOf } from '../../src/core/kem.js';
import { seededBytes } from '../support/random.js';
import { testedBackends } from '../support/requirements.js';

const SEED_AT = {
  'NewHope-USENIX': [-32],
  'NewHope-USENIX-Tor': [-32],
  JarJar: [-32],
  'Frodo-Challenge': [0, 16],
  'Frodo-Classical': [0, 16],
  'Frodo-Recommended': [0, 16],
  'Frodo-Paranoid': [0, 16],
};
const hex = (bytes) => Buffer.from(bytes).toString('hex');
const publicSeed = (name, { publicKey }) => hex(publicKey.subarray(...SEED_AT[name]));
const withCode = (code) => expect.objectContaining({ code });

afterEach(() => vi.useRealTimers());

describe.each(testedBackends())('on %s', (backend) => {
  test.each(Object.keys(SEED_AT))('%s keeps its public part, and no secret', async (name) => {
    const kem = await loadKem(name, { backend, allowInsecure: true });
    const client = await loadKem(name, { allowInsecure: true });
    const pairs = Array.from({ length: 3 }, keyGenerator(kem, { maxAgeMs: 1e9 }));
    expect(new Set(pairs.map((pair) => publicSeed(name, pair))).size).toBe(1);
    expect(new Set(pairs.map(({ secretKey }) => hex(secretKey.export()))).size).toBe(3);
    for (const { publicKey, secretKey } of pairs) {
      const { ciphertext, sharedSecret } = client.encapsulate(publicKey);
      expect(kem.decapsulate(ciphertext, secretKey)).toEqual(sharedSecret);
      expect(() => kem.decapsulate(ciphertext, secretKey)).toThrow(withCode('ERR_KEY_DESTROYED'));
    }
  });

  test.each(Object.keys(SEED_AT))(
    "%s makes the ordinary key from that key's own table",
    async (name) => {
      const kem = await loadKem(name, { backend, allowInsecure: true });
      const { engine } = internalsOf(kem);
      const seed = seededBytes(name, kem.lengths.seed);
      const plain = engine.generate(seed);
      expect(engine.generate(seed, engine.precompute(plain.publicKey, 'generate'))).toEqual(plain);
    },
  );
});

describe('the public part is replaced', () => {
  async function seeds(maxAgeMs) {
    vi.useFakeTimers({ toFake: ['Date', 'performance'] });
    const next = keyGenerator(await loadKem('JarJar'), { maxAgeMs });
    return () => publicSeed('JarJar', next());
  }

  test('at its age, however often it is used', async () => {
    const seed = await seeds(1000);
    const first = seed();
    vi.advanceTimersByTime(999);
    expect(seed()).toBe(first);
    vi.advanceTimersByTime(1);
    const second = seed();
    expect(second).not.toBe(first);
    expect(seed()).toBe(second);
  });

  test.each([
    ['after a sleep', 1000, 0],
    ['though the clock was set back', -1e6, 1000],
  ])('%s', async (_, jump, elapsed) => {
    const seed = await seeds(1000);
    const first = seed();
    vi.setSystemTime(Date.now() + jump);
    vi.advanceTimersByTime(elapsed);
    expect(seed()).not.toBe(first);
  });

  test('for every key if it may have no age', async () => {
    const seed = await seeds(0);
    expect(seed()).not.toBe(seed());
  });
});

test('generators of many custom sets take turns, though few of them fit in the module', async () => {
  const servers = [];
  for (let n = 32; n < 32 + 20 * 16; n += 16) {
    const parameters = { kind: 'frodo', n, q: 32768, bitsPerEntry: 1, noise: [2, 1] };
    const kem = await loadCustomKem(parameters, { allowInsecure: true, backend: 'wasm-simd' });
    servers.push([kem, keyGenerator(kem, { maxAgeMs: 1e9 })]);
  }
  for (const [kem, next] of servers) {
    const { publicKey, secretKey } = next();
    const { ciphertext, sharedSecret } = kem.encapsulate(publicKey);
    expect(kem.decapsulate(ciphertext, secretKey)).toEqual(sharedSecret);
  }
});

test.each(['ML-KEM-768', 'X-Wing', 'NewHope-512-CPA', 'FrodoKEM-640-AES', 'X25519+JarJar'])(
  '%s is refused at once',
  async (name) => {
    const kem = await loadKem(name);
    expect(() => keyGenerator(kem, { maxAgeMs: 1 })).toThrow(withCode('ERR_UNSUPPORTED_SCHEME'));
  },
);

test.each([
  [undefined, 'ERR_INVALID_TYPE'],
  [{}, 'ERR_INVALID_TYPE'],
  [{ maxAgeMs: -1 }, 'ERR_INVALID_OPTION'],
  [{ maxAgeMs: Number.NaN }, 'ERR_INVALID_OPTION'],
  [{ maxAgeMs: Infinity }, 'ERR_INVALID_OPTION'],
  [{ maxAge: 1 }, 'ERR_INVALID_OPTION'],
])('%o is refused', async (options, code) => {
  const kem = await loadKem('JarJar');
  expect(() => keyGenerator(kem, options)).toThrow(withCode(code));
});
