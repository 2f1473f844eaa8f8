import { createCipheriv } from 'node:crypto';
import { loadKem } from 'lattice-kem';
import { analyze } from 'lattice-kem/analysis';
import { countFailures, loadCustomKem } from 'lattice-kem/research';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { latticeFigures } from '../../src/analysis/analyze.js';
import { createKem, internalsOf } from '../../src/core/kem.js';
import { kernelEngine } from '../../src/core/kernel-engine.js';
import { Construction } from '../../src/families/constructions.js';
import { ringSet } from '../../src/families/ring.js';

const load = (parameters) => loadCustomKem(parameters, { allowInsecure: true });

describe('counted failures match the prediction', () => {
  const TRIALS = 4000;

  // A fixed stream under a stopped clock, which would otherwise decide when the pool is thrown away.
  beforeEach(() => {
    const stream = createCipheriv('aes-128-ctr', Buffer.alloc(16), Buffer.alloc(16));
    vi.useFakeTimers({ toFake: ['Date'] });
    vi.stubGlobal('crypto', { getRandomValues: (bytes) => bytes.set(stream.update(bytes)) });
  });
  afterEach(() => {
    vi.useRealTimers();
    vi.unstubAllGlobals();
  });

  /** Within a tenth of the count, which is itself uncertain by two of its deviations. */
  async function expectPredicted(kem, { saddlepoint, chernoff, decoder = chernoff }) {
    const { trials, failures } = await countFailures(kem, { trials: TRIALS });
    expect(trials).toBe(TRIALS);
    expect(failures).toBeGreaterThan(100);
    const chance = 2 * Math.sqrt(failures * (1 - failures / trials));
    expect(Math.abs(trials * 2 ** saddlepoint.log2 - failures)).toBeLessThan(
      failures / 10 + chance,
    );
    expect(Math.log2(failures / trials)).toBeLessThan(decoder.log2);
  }

  test.each([
    { kind: 'ring', n: 512, q: 1601, etaSecret: 8, etaError: 10, t: 8 },
    { kind: 'e8', n: 256, q: 97, eta: 1, du: 6, dv: 3 },
    { kind: 'e8', n: 768, q: 769, eta: 4, du: 8, dv: 4 },
    { kind: 'frodo', n: 64, q: 2048, bitsPerEntry: 4, noise: [88, 61, 20, 3] },
    { kind: 'frodokem', n: 48, q: 2048, bitsPerEntry: 4, noise: [24, 19, 10, 3, 1] },
  ])('for %j', async (parameters) => {
    await expectPredicted(await load(parameters), analyze(parameters).failure);
  });

  test.each([
    ['a NewHope row that rounds u', Construction.NewHope, ['row', 99, 512, 1601, 5, 2, 7, 3, 32]],
    ['an AKCN row with wider errors', Construction.AkcnE8, ['row', 99, 512, 1601, 6, 24, 9, 4, 32]],
  ])('for %s', async (_, construction, row) => {
    const {
      schemes: [scheme],
      lattice,
    } = ringSet(row, construction);
    const isRing = lattice.kind === 'ring';
    const { host } = internalsOf(await loadKem(isRing ? 'JarJar' : 'AKCN-E8-512-Q3329-CPA')).engine;
    const kem = createKem(scheme, kernelEngine(host, scheme));
    await expectPredicted(kem, latticeFigures(lattice).failure);
  });
});

describe('countFailures', () => {
  test('finds none in a sound scheme, and reports its last count', async () => {
    const onProgress = vi.fn();
    const count = await countFailures(await loadKem('ML-KEM-512'), { trials: 50, onProgress });
    expect(count).toEqual({ trials: 50, failures: 0 });
    expect(onProgress).toHaveBeenLastCalledWith(count);
  });

  test('lets timers run, and stops when one aborts it', async () => {
    const signal = AbortSignal.timeout(1);
    const counting = countFailures(await loadKem('JarJar'), { trials: 2 ** 40, signal });
    const error = await counting.catch((thrown) => thrown);
    expect(error).toMatchObject({ code: 'ERR_ABORTED', cause: signal.reason });
  });

  test('does no work under a signal that is aborted already', async () => {
    const kem = { ...(await loadKem('JarJar')), generateKeyPair: vi.fn() };
    await expect(
      countFailures(kem, { trials: 1, signal: AbortSignal.abort() }),
    ).rejects.toMatchObject({ code: 'ERR_ABORTED' });
    expect(kem.generateKeyPair).not.toHaveBeenCalled();
  });

  test('rejects with what onProgress throws', async () => {
    const error = new Error('from the caller');
    const onProgress = () => {
      throw error;
    };
    await expect(
      countFailures(await loadKem('JarJar'), { trials: 2 ** 40, onProgress }),
    ).rejects.toBe(error);
  });

  test.each([
    [undefined, 'ERR_INVALID_TYPE'],
    [Promise.resolve({ trials: 1 }), 'ERR_INVALID_TYPE'],
    [{}, 'ERR_INVALID_TYPE'],
    [{ trials: 0 }, 'ERR_INVALID_OPTION'],
    [{ trials: 1.5 }, 'ERR_INVALID_OPTION'],
    [{ trials: Infinity }, 'ERR_INVALID_OPTION'],
    [{ trials: 1, progress() {} }, 'ERR_INVALID_OPTION'],
    [{ trials: 1, signal: new AbortController() }, 'ERR_INVALID_TYPE'],
    [{ trials: 1, onProgress: true }, 'ERR_INVALID_TYPE'],
  ])('refuses %o', async (options, code) => {
    await expect(countFailures(await loadKem('JarJar'), options)).rejects.toMatchObject({ code });
  });
});
