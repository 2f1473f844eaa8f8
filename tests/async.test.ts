import * as root from 'lattice-kem';
import { KemError } from 'lattice-kem';
import * as hazmat from 'lattice-kem/hazmat';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { importOnBuild, NATIVE_BACKEND } from '../scripts/lib/addon-builds.js';
import { fromRoot } from '../scripts/lib/paths.js';
import { run } from '../scripts/lib/process.js';
import { seededBytes, seededIntegers } from './support/random.js';
import { testedBackends, testedBuilds } from './support/requirements.js';

const { loadKem } = root;
const hex = (bytes) => Buffer.from(bytes).toString('hex');

afterEach(async () => {
  vi.restoreAllMocks();
  vi.useRealTimers();
  // Ends a slice of time that began by a fake clock.
  await new Promise((resolve) => setImmediate(resolve));
});

/** A result or an error as text, so that thousands compare quickly. */
function describeOutcome(value) {
  if (value instanceof KemError) return `${value.code}: ${value.message}`;
  if (value instanceof Error) throw value;
  return value.ciphertext ? `${hex(value.ciphertext)} ${hex(value.sharedSecret)}` : hex(value);
}

function attempt(call) {
  try {
    return describeOutcome(call());
  } catch (error) {
    return describeOutcome(error);
  }
}

/** Gives the next call known coins. A new source makes the library draw afresh. */
function withCoins(coins, call) {
  const filler = seededBytes('filler', 4096);
  crypto.getRandomValues = (target) => {
    target.set(filler);
    target.set(coins);
  };
  try {
    return call();
  } finally {
    delete crypto.getRandomValues;
  }
}

/** Most stay whole. Zeros are a point of small order, and ones are above every modulus. */
const DAMAGE = [
  ...Array(6).fill((bytes) => bytes),
  (bytes, at) => bytes.fill(bytes[at] ^ 1, at, at + 1),
  (bytes) => bytes.fill(0, -32),
  (bytes) => bytes.fill(0xff, 0, 3),
  (bytes) => bytes.fill(0xff, 0, 3).fill(0, -32),
  (bytes) => bytes.fill(0, -32).fill(2, -32, -31),
  (bytes) => bytes.subarray(1),
];

/** Makes calls of each size at once, and compares each with its synchronous twin. */
async function checkMix(kem, { encapsulateWithCoins }, sizes) {
  const draws = seededIntegers(kem.name, 4096, 0, 2 ** 30);
  let drawn = 0;
  const below = (limit) => draws[drawn++ % draws.length] % limit;
  const pick = (list) => list[below(list.length)];
  const damaged = (bytes) => pick(DAMAGE)(bytes.slice(), below(bytes.length));
  const coins = () => seededBytes(`coins ${drawn}`, kem.lengths.coins);

  const owners = [0, 1, 2].map((index) => {
    const pair = kem.keyPairFromSeed(seededBytes(`seed ${index}`, kem.lengths.seed));
    const options = { precompute: index > 0 };
    const stored = pair.secretKey.export();
    const lasting = kem.importSecretKey(stored, options);
    return {
      bytes: pair.publicKey,
      imported: kem.importPublicKey(pair.publicKey, options),
      secretKey: () => (kem.reusable ? lasting : kem.importSecretKey(stored)),
      ciphertext: encapsulateWithCoins(
        kem,
        pair.publicKey,
        seededBytes(`c${index}`, kem.lengths.coins),
      ).ciphertext,
    };
  });

  function encapsulation(key) {
    const own = coins();
    const expected = attempt(() => encapsulateWithCoins(kem, key, own));
    return [expected, withCoins(own, () => kem.encapsulateAsync(key)), key];
  }
  const kinds = [
    ({ bytes }) => encapsulation(damaged(bytes)),
    ({ imported }) => encapsulation(imported),
    ({ secretKey }) => {
      const ciphertext = damaged(pick(owners).ciphertext);
      const expected = attempt(() => kem.decapsulate(ciphertext, secretKey()));
      return [expected, kem.decapsulateAsync(ciphertext, secretKey()), ciphertext];
    },
  ];

  for (const size of sizes) {
    const calls = Array.from({ length: 3 * size }, (_, index) => {
      const [expected, promise, argument] = kinds[index % 3](pick(owners));
      argument.fill?.(7); // Arguments may be reused at once.
      return { expected, outcome: promise.then(describeOutcome, describeOutcome) };
    });
    const outcomes = await Promise.all(calls.map(({ outcome }) => outcome));
    expect(outcomes, `${size} of each`).toEqual(calls.map(({ expected }) => expected));
  }
}

/** Sizes on both sides of a vector's lanes, of a group, and of what goes to the thread pool. */
const MIXES = [
  ['ML-KEM-512', [2, 3, 9]],
  ['ML-KEM-768', [1, 2, 4, 5, 8, 17, 150]],
  ['ML-KEM-1024', [2, 7, 8]],
  ['X-Wing', [1, 2, 3, 5, 8, 9, 45]],
  ['X25519MLKEM768', [2, 13]],
  ['MLKEM768-P256', [2, 5]],
  ['MLKEM1024-P384', [2]],
  ['X25519+ML-KEM-768', [1, 11]],
  ['NewHope-512-CPA', [1, 20]],
  ['AKCN-E8-512-Q3329-CCA', [3]],
  ['FrodoKEM-640-AES', [3]],
];

const runners = [...['wasm-simd', 'wasm'].map((backend) => [backend, backend, root, hazmat])];
for (const build of testedBuilds()) {
  const entries = await importOnBuild(build, 'lattice-kem', 'lattice-kem/hazmat');
  runners.push([build, NATIVE_BACKEND, ...entries]);
}

describe.each(runners)('any mix of calls on %s', (_, backend, library, ownHazmat) => {
  test.each(MIXES)('gives the synchronous results of %s', async (name, sizes) => {
    // WebAssembly runs each call alone, so more sizes would show nothing new.
    const tried = backend === NATIVE_BACKEND ? sizes : [Math.min(sizes.at(-1), 6)];
    await checkMix(await library.loadKem(name, { backend }), ownHazmat, tried);
  });
});

describe.each(testedBackends())('on %s', (backend) => {
  test.each(['ML-KEM-768', 'X25519+ML-KEM-768'])(
    'a key of %s that is destroyed after the call still serves it, and is then wiped',
    async (name) => {
      const kem = await loadKem(name, { backend });
      const { publicKey, secretKey } = kem.generateKeyPair();
      const { ciphertext, sharedSecret } = kem.encapsulate(publicKey);
      const { prepared } = secretKey[Object.getOwnPropertySymbols(secretKey)[0]]();
      const calls = Array.from({ length: 100 }, () => kem.decapsulateAsync(ciphertext, secretKey));
      // Enough new keys to claim the buffer of an older one.
      for (let made = 0; made < 40; made++) kem.generateKeyPair();
      secretKey.destroy();
      const late = kem.decapsulateAsync(ciphertext, secretKey);
      await expect(late).rejects.toMatchObject({ code: 'ERR_KEY_DESTROYED' });
      expect(new Set((await Promise.all(calls)).map(hex))).toEqual(new Set([hex(sharedSecret)]));
      expect(prepared.some(Boolean)).toBe(false);
    },
  );

  test('a single-use key is spent at the call, but not by a call that is refused there', async () => {
    const kem = await loadKem('NewHope-512-CPA', { backend });
    const { publicKey, secretKey } = kem.generateKeyPair();
    const { ciphertext, sharedSecret } = await kem.encapsulateAsync(publicKey);
    await expect(kem.decapsulateAsync(ciphertext.subarray(1), secretKey)).rejects.toMatchObject({
      code: 'ERR_INVALID_LENGTH',
    });
    const first = kem.decapsulateAsync(ciphertext, secretKey);
    expect(() => kem.decapsulate(ciphertext, secretKey)).toThrow('destroyed');
    expect(await first).toEqual(sharedSecret);
  });

  test('each result of a batch owns its whole buffer', async () => {
    const kem = await loadKem('X-Wing', { backend });
    const { publicKey } = kem.generateKeyPair();
    const results = await Promise.all([1, 2, 3].map(() => kem.encapsulateAsync(publicKey)));
    for (const bytes of results.flatMap(Object.values)) {
      expect(bytes.buffer.byteLength).toBe(bytes.length);
    }
  });

  test('the event loop turns during a plain loop of awaited calls', async () => {
    const kem = await loadKem('ML-KEM-768', { backend });
    const { publicKey } = kem.generateKeyPair();
    // Each call seems to take a millisecond, so the test counts calls and times nothing.
    let calls = 0;
    const start = performance.now();
    vi.spyOn(performance, 'now').mockImplementation(() => start + calls);
    const turns = [0];
    let next = setImmediate(function turned() {
      turns.push(calls);
      next = setImmediate(turned);
    });
    for (; calls < 100; calls++) await kem.encapsulateAsync(publicKey);
    clearImmediate(next);
    const gaps = [...turns, calls].slice(1).map((at, index) => at - turns[index]);
    expect(Math.max(...gaps)).toBeLessThanOrEqual(10);
  });

  test('fake timers do not stall it', async () => {
    const kem = await loadKem('ML-KEM-768', { backend });
    const { publicKey, secretKey } = kem.generateKeyPair();
    vi.useFakeTimers({ toFake: ['setTimeout', 'setImmediate', 'performance', 'Date'] });
    for (let round = 0; round < 5; round++) {
      const { ciphertext, sharedSecret } = await kem.encapsulateAsync(publicKey);
      vi.advanceTimersByTime(1000);
      expect(await kem.decapsulateAsync(ciphertext, secretKey)).toEqual(sharedSecret);
    }
  });
});

describe.skipIf(!testedBuilds().length)('batches in the addon', () => {
  const scenario = async (name, env = {}) =>
    JSON.parse(await run(process.execPath, [fromRoot('tests/support/batches.mjs'), name], env));

  test('a call alone stays on its thread, and calls from one turn of the event loop share a batch', async () => {
    expect(await scenario('turns')).toEqual({ lone: [], ofOneTurn: ['runBatch 11'] });
  });

  test.each([
    [{ CORES: '8' }, 3],
    [{ CORES: '2' }, 2],
    [{ CORES: '8', UV_THREADPOOL_SIZE: '2' }, 1],
    [{ CORES: '8', UV_THREADPOOL_SIZE: '1' }, 0],
    [{ CORES: '1' }, 0],
  ])('with %j, a long line takes %i threads and bounded memory', async (env, threads) => {
    const { mostInFlight, scratchBytes, leftOver, wrong } = await scenario('line', env);
    expect({ mostInFlight, leftOver, wrong }).toEqual({
      mostInFlight: threads,
      leftOver: 0,
      wrong: 0,
    });
    expect(scratchBytes).toBeLessThan(2 << 20);
  });

  test('a lack of memory fails the calls that met it, and later ones work', async () => {
    expect(await scenario('memory')).toEqual(['ERR_OUT_OF_MEMORY', 'fulfilled']);
  });

  test.each(['exit', 'terminate'])('work in flight does no harm on %s', async (name) => {
    expect(await scenario(name)).toEqual({ wasInFlight: true });
  });
});
