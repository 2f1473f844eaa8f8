import { loadKem } from 'lattice-kem';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { buildKernels, withWorkspace } from '../bench/kernels/probes.js';
import { hash, hashingTime, WORK } from '../bench/kernels/work.js';
import { drawChart } from '../bench/lib/chart.js';
import { keyRatios } from '../bench/lib/goals.js';
import { interleave } from '../bench/lib/interleave.js';
import { portablePeers } from '../bench/lib/peers.js';
import { formatRatios, formatScheme } from '../bench/lib/report.js';
import { HEADLINE, ringBaseline, selectSchemes } from '../bench/lib/selection.js';
import { quantile, ratioByRound, spread, summarize } from '../bench/lib/statistics.js';
import { measureScheme } from '../bench/lib/suite.js';
import { haveAvx2Compiler } from './support/requirements.js';

/** A clock that only the package's calls advance, each by a fixed number of milliseconds. */
const clock = vi.hoisted(() => ({ now: 0 }));
vi.mock('lattice-kem', async (importOriginal) => {
  const original = await importOriginal();
  const charge = (ms, result) => {
    clock.now += ms;
    return result;
  };
  async function loadKem(...args) {
    const kem = await original.loadKem(...args);
    return {
      ...kem,
      generateKeyPair: () => charge(4, kem.generateKeyPair()),
      encapsulate: (key) => charge(key instanceof Uint8Array ? 1 : 0.25, kem.encapsulate(key)),
      decapsulate: (ciphertext, key) => charge(3, kem.decapsulate(ciphertext, key)),
    };
  }
  return { ...original, loadKem };
});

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
    expect(selectSchemes(['headline', 'x-wing'])).toEqual(HEADLINE);
    expect(() => selectSchemes(['kyber'])).toThrow('"kyber"');
  });

  it('compares other rings of n = 1024 with NewHope-1024 in the same form', () => {
    expect(ringBaseline('AKCN-E8-1024-Q7681-C-CPA')).toBe('NewHope-1024-CPA');
    expect(ringBaseline('NewHope-1024-Q769-CCA')).toBe('NewHope-1024-CCA');
    expect(ringBaseline('NewHope-1024-CCA')).toBeUndefined();
    expect(ringBaseline('ML-KEM-1024')).toBeUndefined();
  });
});

describe('the exchange benchmark', () => {
  const peer = (name, load) => ({ name, origin: 'npm', schemes: /ML-KEM/, load });

  /** A peer that makes `calls` key pairs for each one that it is asked for. */
  const wasteful = (calls) =>
    peer(`${calls} <calls>`, async (scheme) => {
      const kem = await loadKem(scheme, { backend: 'wasm-simd' });
      return {
        generateKeyPair: () => Array.from({ length: calls }, () => kem.generateKeyPair())[0],
        encapsulate: (publicKey) => kem.encapsulate(publicKey),
        decapsulate: (ciphertext, secretKey) => kem.decapsulate(ciphertext, secretKey),
      };
    });

  it('divides the right way, against the fastest peer, and charts the result', async () => {
    vi.spyOn(performance, 'now').mockImplementation(() => clock.now);
    const result = await measureScheme('ML-KEM-768', {
      backends: ['wasm-simd'],
      peers: [wasteful(9), wasteful(3)],
      seconds: 0,
      notice: expect.unreachable,
    });
    expect(result.rows.map((row) => row.microseconds.exchange.median)).toEqual([8e3, 40e3, 16e3]);
    const ratios = keyRatios([result]);
    expect(ratios.map(({ label, value }) => [label, value])).toEqual([
      ['wasm-simd, prepared key vs bytes', 4],
      ['ML-KEM-768 wasm-simd vs fastest npm ML-KEM-768 (3 <calls>)', 2],
    ]);
    expect(formatScheme(result)).toMatch(/9 <calls> .* 40000 .* 5\.00x/);
    expect(formatRatios(ratios)).toMatch(/2\.00x +goal 2\.50x +SHORT/);

    const chart = drawChart({ results: [result], runtime: 'Node', machine: { cpu: 'a CPU' } });
    expect(chart).toContain('WebAssembly: 125; 3 &#60;calls&#62;: 62.5; 9 &#60;calls&#62;: 25.');
    expect(chart.match(/(?<=width=")\d+(?=" height="16")/g)).toEqual(['420', '210', '84']);
  });

  it('times the npm peers, and leaves out with a notice one that is absent or disagrees', async () => {
    const notices = [];
    const liar = peer('liar', async (scheme) => ({
      ...(await wasteful(1).load(scheme)),
      decapsulate: () => new Uint8Array(32),
    }));
    const portable = portablePeers(undefined).filter(({ origin }) => origin !== 'platform');
    const { rows } = await measureScheme('ML-KEM-768', {
      backends: ['wasm-simd'],
      peers: [...portable, liar],
      seconds: 0,
      notice: (text) => notices.push(text),
    });
    expect(rows.map(({ name }) => name)).toEqual([
      'wasm-simd',
      '@oqs/liboqs-js',
      'libsodium-wrappers',
      '@noble/post-quantum',
    ]);
    expect(notices).toEqual([
      expect.stringMatching(/^libcrux-ml-kem is left out: it is not built/),
      expect.stringMatching(/^liar is left out: .* different secrets/),
    ]);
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
  const { ring, primitives, lanes } = await buildKernels('native-avx2');
  expect(lanes).toBe(4);
  expect(() => withWorkspace(ring, [1024, 769])('whole_product').run(1)).not.toThrow();
  expect(() => withWorkspace(primitives, [976])('aes_strip').run(1)).not.toThrow();
});
