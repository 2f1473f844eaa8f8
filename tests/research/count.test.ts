import { createCipheriv } from 'node:crypto';
import { loadKem } from 'lattice-kem';
import { analyze } from 'lattice-kem/analysis';
import { countFailures, loadCustomKem } from 'lattice-kem/research';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { shippedFigures } from '../../src/analysis/e8-shipped.js';
import { repetitionTail } from '../../src/analysis/repetition.js';
import { createKem, internalsOf } from '../../src/core/kem.js';
import { kernelEngine } from '../../src/core/kernel-engine.js';
import { Construction } from '../../src/families/constructions.js';
import { ringSet } from '../../src/families/ring.js';
import { expectBits } from '../analysis/close.js';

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

  /** A prediction is the mean number of wrong positions. Taken as Poisson, e^-mean have none. */
  async function countedLog2(kem) {
    const { trials, failures } = await countFailures(kem, { trials: TRIALS });
    expect(trials).toBe(TRIALS);
    expect(failures).toBeGreaterThan(150);
    return Math.log2(-Math.log1p(-failures / trials));
  }

  test.each([
    { kind: 'ring', n: 512, q: 1601, etaSecret: 8, etaError: 10, t: 8 },
    { kind: 'frodo', n: 64, q: 2048, bitsPerEntry: 4, noise: [88, 61, 20, 3] },
    { kind: 'frodokem', n: 48, q: 2048, bitsPerEntry: 4, noise: [24, 19, 10, 3, 1] },
  ])('for %j', async (parameters) => {
    expectBits(await countedLog2(await load(parameters)), analyze(parameters).log2Failure, 0.25);
  });

  test('for E8, under its bound', async () => {
    const parameters = { kind: 'e8', n: 512, q: 1601, eta: 10, du: 9, dv: 3 };
    const { saddlepoint, decoder } = analyze(parameters).failure;
    const counted = await countedLog2(await load({ ...parameters, form: 'CPA' }));
    expectBits(counted, saddlepoint.log2, 0.5);
    expect(counted).toBeLessThan(decoder.log2);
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
    const predicted = isRing
      ? repetitionTail(lattice).convolution
      : shippedFigures(lattice).saddlepoint;
    expectBits(
      await countedLog2(createKem(scheme, kernelEngine(host, scheme))),
      predicted.log2,
      0.5,
    );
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
