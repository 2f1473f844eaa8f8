import { loadKem } from 'lattice-kem';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { barsOf, drawChart } from '../bench/exchange/chart.js';
import { measureScheme } from '../bench/exchange/measure.js';
import { allPeers } from '../bench/exchange/peers.js';
import exchange from '../bench/exchange.js';
import { buildKernels, withWorkspace } from '../bench/kernels/probes.js';
import { hash, hashingTime, WORK } from '../bench/kernels/work.js';
import { interleave } from '../bench/lib/interleave.js';
import { HEADLINE, selectSchemes } from '../bench/lib/selection.js';
import { quantile, ratioByRound, spread, summarize } from '../bench/lib/statistics.js';
import { run } from '../scripts/lib/process.js';
import { haveAvx2Compiler } from './support/requirements.js';

afterEach(() => vi.restoreAllMocks());

describe('statistics', () => {
  it('sorts numerically and interpolates between samples', () => {
    expect(quantile([100, 9, 20], 0.5)).toBe(20);
    expect(summarize([4, 1, 3, 2])).toEqual({ lower: 1.75, median: 2.5, upper: 3.25 });
    expect(spread({ lower: 9, median: 10, upper: 13 })).toBe(0.2);
    expect(() => quantile([], 0.5)).toThrow('at least one sample');
  });

  it('takes the median of ratios, not the ratio of medians', () => {
    expect(ratioByRound([2, 30, 200], [1, 3, 100]).median).toBe(2);
    expect(() => ratioByRound([1, 2], [1])).toThrow('as many rounds');
  });
});

describe('interleaving', () => {
  it('runs every task once a round, and reports the time of one repetition after warming up', async () => {
    const calls = [];
    const task = (name, ms) => ({
      batchMs: 8,
      run(count) {
        const cold = !calls.some((call) => call.name === name);
        calls.push({ name, count });
        return count * ms * (cold ? 2 : 1);
      },
    });
    const [quick, slow] = [task('quick', 0.25), task('slow', 20)];
    const samples = await interleave([quick, slow], {
      seconds: 0,
      minimumRounds: 3,
      warmUpBatches: 2,
    });
    expect(samples(quick)).toEqual([250, 250, 250]);
    expect(samples(slow)).toEqual([20_000, 20_000, 20_000]);
    for (const end of [calls.length, calls.length - 2, calls.length - 4]) {
      const round = calls.slice(end - 2, end).map(({ name, count }) => `${name} ${count}`);
      expect(round.sort()).toEqual(['quick 32', 'slow 1']);
    }
  });
});

describe('choosing schemes', () => {
  it('prefers a whole name to a part, and refuses a filter that matches nothing', () => {
    expect(selectSchemes(['frodokem-976-aes'])).toEqual(['FrodoKEM-976-AES']);
    expect(selectSchemes(['976-aes'])).toEqual(['FrodoKEM-976-AES', 'eFrodoKEM-976-AES']);
    expect(selectSchemes([])).toEqual(HEADLINE);
    expect(() => selectSchemes(['kyber'])).toThrow('"kyber"');
  });
});

describe('the exchange benchmark', () => {
  let now = 0;
  const useFakeClock = () => vi.spyOn(performance, 'now').mockImplementation(() => now);

  /** A scheme whose key generation advances the fake clock by `ms`, and whose other calls by 1. */
  async function costing(ms, scheme) {
    const kem = await loadKem(scheme, { backend: 'wasm-simd' });
    const charged =
      (cost, call) =>
      (...args) => {
        now += cost;
        return call(...args);
      };
    return {
      ...kem,
      generateKeyPair: charged(ms, kem.generateKeyPair),
      encapsulate: charged(1, kem.encapsulate),
      decapsulate: charged(1, kem.decapsulate),
    };
  }
  const library = (ms) => ({ import: async () => ({ loadKem: (name) => costing(ms, name) }) });
  const build = { name: 'wasm-simd', backend: 'wasm-simd', ours: library(6) };
  const peer = (name, load) => ({ name, origin: 'npm', schemes: /ML-KEM/, load });

  it('divides the right way against another build', async () => {
    useFakeClock();
    const show = vi.fn();
    const builds = [{ ...build, other: library(18) }];
    await exchange.run({ words: ['ML-KEM-768'], seconds: 0, builds, show });
    expect(show.mock.calls[0][0][1]).toEqual(['ML-KEM-768', '8000  ±0%', '2.50x  ±0%']);
  });

  it('charts each peer to scale, with its name as text', async () => {
    useFakeClock();
    const peers = [38, 14].map((ms) => peer(`<${ms}>`, (scheme) => costing(ms, scheme)));
    const bench = { builds: [build], note: expect.unreachable };
    const { entrants, samples } = await measureScheme('ML-KEM-768', bench, peers, 0);
    const chart = drawChart([{ scheme: 'ML-KEM-768', bars: barsOf(entrants, samples) }], 'Node');
    expect(chart).toContain('WebAssembly: 125; &#60;14&#62;: 62.5; &#60;38&#62;: 25.');
    expect(chart.match(/(?<=width=")\d+(?=" height="16")/g)).toEqual(['420', '210', '84']);
  });

  it('times the npm peers, and leaves out with a note one that is absent or disagrees', async () => {
    const notes = [];
    const liar = peer('liar', async (scheme) => ({
      ...(await costing(1, scheme)),
      decapsulate: () => new Uint8Array(32),
    }));
    const peers = [...allPeers(undefined).filter(({ origin }) => origin !== 'platform'), liar];
    const bench = { builds: [build], note: (text) => notes.push(text) };
    const { entrants } = await measureScheme('ML-KEM-768', bench, peers, 0);
    expect(entrants.map(({ name }) => name)).toEqual([
      'wasm-simd',
      '@oqs/liboqs-js',
      'libsodium-wrappers',
      '@noble/post-quantum',
    ]);
    expect(notes).toEqual([
      expect.stringMatching(/^libcrux-ml-kem is left out: it is not built/),
      expect.stringMatching(/^liar is left out: .* different secrets/),
    ]);
  });
});

describe('the command', () => {
  const bench = (...args) => run(process.execPath, ['--import=tsx', 'bench/lib/main.ts', ...args]);

  it('lists every subject, and refuses a build that does not exist', async () => {
    expect(await bench('--help')).toMatch(/^exchange +\[scheme/m);
    await expect(bench('exchange', '--build', 'sse2')).rejects.toThrow(
      'wasm-simd, wasm, got "sse2"',
    );
  });
});

describe('counting unavoidable work', () => {
  it('gives padding its own block only when the input fills the last one', () => {
    expect(hash(136, 135, 136).total).toBe(1);
    expect(hash(136, 136, 32).total).toBe(2);
    expect(hash(168, 34, 169).total).toBe(2);
  });

  it('counts the permutations of ML-KEM-768 as FIPS 203 has them', () => {
    const [matrix, keyHash, rejectionHash] = [9 * 3, 9, 9];
    expect(WORK.get('ML-KEM-768').hashing.map(({ total }) => total)).toEqual([
      1 + matrix + 6 + keyHash,
      keyHash + 1 + matrix + 7,
      1 + rejectionHash + 7,
    ]);
    expect([...WORK.keys()]).toEqual(HEADLINE);
  });

  it('fills lanes only as far as the longest chain allows', () => {
    expect(hashingTime({ total: 40, chain: 5 }, 4, 2, 3)).toBe(10 * 3);
    expect(hashingTime({ total: 40, chain: 40 }, 4, 2, 3)).toBe(40 * 2);
    expect(hashingTime({ total: 40, chain: 25 }, 4, 2, 3)).toBe(5 * 3 + 20 * 2);
    expect(hashingTime({ total: 40, chain: 5 }, 1, 2, 3)).toBe(40 * 2);
  });
});

it.skipIf(!haveAvx2Compiler())('builds the kernel probes, and sets up their tables', async () => {
  const { ring, primitives, lanes } = await buildKernels({ backend: 'native-avx2' });
  expect(lanes).toBe(4);
  expect(() => withWorkspace(ring, [1024, 769])('whole_product').run(1)).not.toThrow();
  expect(() => withWorkspace(primitives, [976])('aes_strip').run(1)).not.toThrow();
});
