import { readFileSync } from 'node:fs';
import { reactive } from '@vue/reactivity';
import { loadKem } from 'lattice-kem';
import { analyze } from 'lattice-kem/analysis';
import { encapsulateWithCoins } from 'lattice-kem/hazmat';
import { withX25519 } from 'lattice-kem/hybrid';
import { loadCustomKem } from 'lattice-kem/research';
import { describe, expect, test } from 'vitest';
import { fromRoot } from '../../scripts/lib/paths.js';
import { KEPT_BYTES } from '../../src/backends/wasm-host.js';
import { internalsOf } from '../../src/core/kem.js';
import { allGroups } from '../../src/families/catalog.js';
import { thresholdWeights } from '../../src/families/frodo.js';
import {
  brokenLimit,
  FRODO_DIMENSIONS,
  LIMITS,
  noiseThresholds,
} from '../../src/families/limits.js';
import { testedBackends } from '../support/requirements.js';
import { roundInputs, transcriptDigest } from '../support/transcript.js';
import { admittedRings, matrixSets, runsInRing, sample, setsInRing } from './admitted.js';

const ring = { kind: 'ring', n: 512, q: 3457, etaSecret: 2, etaError: 2, t: 8 };
const e8 = { kind: 'e8', n: 1024, q: 10753, eta: 5, du: 11, dv: 4 };
const frodo = { kind: 'frodo', n: 352, q: 2048, bitsPerEntry: 1, noise: [88, 61, 20, 3] };
const load = (parameters, backend?) => loadCustomKem(parameters, { allowInsecure: true, backend });
const digestOf = (kem, name, rounds) =>
  transcriptDigest(kem, encapsulateWithCoins, roundInputs({ name, lengths: kem.lengths }, rounds));

function agrees(kem, { publicKey, secretKey } = kem.generateKeyPair()) {
  const { ciphertext, sharedSecret } = kem.encapsulate(publicKey);
  return Buffer.from(sharedSecret).equals(kem.decapsulate(ciphertext, secretKey));
}

describe.each(testedBackends())('on %s', (backend) => {
  // From a separate slow model of the format.
  test.each([
    [ring, '9ca5388bb1d56364511b4d0519eb44db4bcede8ff906ea745d295090b3ebdcb6'],
    [{ ...e8, form: 'CPA' }, 'f8089a7018111db7ab2ac5bc153e24518b02d5054da48ba7144f87689f226009'],
  ])('%j gives its known digest', async (parameters, digest) => {
    const kem = await load(parameters, backend);
    expect(kem).toMatchObject({ backend, status: 'insecure' });
    expect(await digestOf(kem, 'custom', 5)).toBe(digest);
  });

  test.each([
    ['Frodo-Challenge', frodo],
    [
      'FrodoKEM-1344-AES',
      {
        kind: 'frodokem',
        n: 1344,
        q: 65536,
        bitsPerEntry: 4,
        noise: [18286, 14320, 6876, 2023, 364, 40, 2],
      },
    ],
  ])('the parameters of %s give its bytes', async (name, parameters) => {
    const named = await loadKem(name, { backend, allowInsecure: true });
    const custom = await load(parameters, backend);
    expect(custom.lengths).toEqual(named.lengths);
    expect(await digestOf(custom, name, 1)).toBe(await digestOf(named, name, 1));
  });
});

describe('admitted sets', () => {
  function outputs(kem) {
    const [{ seed, coins }] = roundInputs(kem, 1);
    const { publicKey, secretKey } = kem.keyPairFromSeed(new Uint8Array(seed));
    const exported = secretKey.export();
    const { ciphertext, sharedSecret } = encapsulateWithCoins(
      kem,
      publicKey,
      new Uint8Array(coins),
    );
    const received = kem.decapsulate(ciphertext, kem.importSecretKey(exported));
    return { publicKey, secretKey: exported, ciphertext, sharedSecret, received };
  }

  test('give the same bytes on every backend, of the stated lengths', async () => {
    const sets = [
      ...admittedRings.flatMap((admitted, seed) => sample(setsInRing(admitted), 1, seed)),
      ...sample(matrixSets(FRODO_DIMENSIONS.slice(0, 12)), 40, 1),
    ];
    const backends = testedBackends();
    for (const set of sets) {
      const kems = await Promise.all(backends.map((backend) => load(set, backend)));
      const all = kems.map(outputs);
      const { received, ...parts } = all[0];
      const lengths = Object.entries(parts).map(([part, bytes]) => [part, bytes.length]);
      expect(kems[0].lengths, kems[0].name).toMatchObject(Object.fromEntries(lengths));
      const texts = all.map((each) => Buffer.concat(Object.values(each)).toString('hex'));
      expect(new Set(texts).size, kems[0].name).toBe(1);
    }
  });

  test('agree on a secret in every ring that leaves room for the noise', async () => {
    const roomy = admittedRings.filter(({ q }) => q > 600);
    expect(roomy.length).toBeGreaterThan(100);
    for (const { n, q } of roomy) {
      const sets = [
        { ...ring, n, q, etaSecret: 1, etaError: 1, t: 64 },
        { ...e8, n, q, eta: 1, du: q > 1024 ? 10 : 9, dv: 6 },
      ];
      for (const set of sets.filter(runsInRing)) {
        expect(agrees(await load(set)), JSON.stringify(set)).toBe(true);
      }
    }
  });

  test.each([ring, e8, frodo])('%j has the sizes that analyze gives', async (parameters) => {
    expect((await load({ ...parameters, form: 'CPA' })).lengths).toMatchObject(
      analyze(parameters).sizes,
    );
  });
});

describe('a custom Kem', () => {
  test('has a name that tells apart all that runs differently, and nothing else', async () => {
    const nameOf = async (parameters) => (await load(parameters)).name;
    expect(await nameOf(ring)).toBe('Custom-ring-512-3457-2-2-8-CCA');
    expect(await nameOf({ ...frodo, noise: [176, 122, 40, 6, 0], sigma: 1 })).toBe(
      await nameOf(frodo),
    );
    const changes = [
      [
        ring,
        {},
        { n: 256 },
        { q: 3329 },
        { etaSecret: 1 },
        { etaError: 1 },
        { t: 4 },
        { form: 'CPA' },
      ],
      [e8, {}, { n: 512 }, { q: 7681 }, { eta: 4 }, { du: 10 }, { dv: 3 }],
      [
        frodo,
        {},
        { kind: 'frodokem' },
        { n: 32 },
        { q: 512 },
        { bitsPerEntry: 2 },
        { noise: [2, 1] },
      ],
    ].flatMap(([base, ...rest]) => rest.map((change) => ({ ...base, ...change })));
    expect(new Set(await Promise.all(changes.map(nameOf))).size).toBe(changes.length);
  });

  test('takes the keys of another load of its set, and of no other set', async () => {
    const pair = (await load(ring, 'wasm')).generateKeyPair();
    expect(agrees(await load(ring), pair)).toBe(true);
    const other = await load({ ...ring, etaError: 1 });
    expect(() => agrees(other, pair)).toThrow(expect.objectContaining({ code: 'ERR_INVALID_KEY' }));
  });

  test('works behind a Proxy, and in a hybrid', async () => {
    const kem = await load(reactive({ ...frodo }));
    expect(agrees(reactive({ kem }).kem)).toBe(true);
    expect(agrees(await withX25519(await load(ring)))).toBe(true);
  });

  test('runs the values that were checked', async () => {
    const moduli = [3457, 3456];
    const kem = await load({
      ...ring,
      get q() {
        return moduli.shift();
      },
    });
    expect(kem.name).toBe((await load(ring)).name);
  });

  test('and its keys outlast thousands of other sets, which do not grow the memory', async () => {
    const first = await load(ring, 'wasm-simd');
    const pair = first.generateKeyPair();
    const exported = pair.secretKey.export();
    const { host } = internalsOf(first).engine;
    const sizes = [];
    const rings = admittedRings.filter(({ n }) => n === 256);
    for (let index = 0; index < 2000; index++) {
      const [etaSecret, etaError] = [1 + (index % 5), 1 + (index % 6)];
      const set = {
        ...ring,
        ...rings[index % rings.length],
        etaSecret,
        etaError,
        t: 2 << (index % 4),
      };
      (await load(set, 'wasm-simd')).generateKeyPair();
      sizes.push(host.withScratch(1, ({ buffer }) => buffer.byteLength));
    }
    // Each set that was kept would take over 20 kB.
    expect(sizes.at(-1)).toBeLessThan(KEPT_BYTES + 2 ** 20);
    expect(pair.secretKey.export()).toEqual(exported);
    expect(agrees(first, pair)).toBe(true);
  });
});

describe('refusals', () => {
  test.each([
    [{ ...ring, n: 2048 }, 'n must be 256, 512 or 1024, got 2048'],
    [{ ...ring, n: '512' }, 'got "512"'],
    [{ ...ring, n: 768, q: 7681 }, 'n must be 256, 512 or 1024, got 768'],
    [{ ...e8, n: 896 }, 'n must be 256, 512, 640, 768 or 1024, got 896'],
    [{ ...e8, n: 768, q: 3329 }, '769, 7681, 10753 or 12289 when n is 768, got 3329'],
    [{ ...e8, n: 640, q: 12161 }, '7681 or 9601 when n is 640, got 12161'],
    [{ ...ring, q: 3331 }, 'that is 1 modulo 32, got 3331'],
    [{ ...ring, q: 1025 }, 'q must be a prime'],
    [{ ...ring, q: 1 }, 'q must be a prime'],
    [{ ...ring, q: 18433 }, 'up to 12289'],
    [{ ...ring, q: undefined }, 'q must be a prime'],
    [{ ...ring, q: 3457n }, 'got a bigint'],
    [{ ...ring, etaError: 7 }, 'etaError must be 1 to 6, 8'],
    [{ ...ring, etaError: undefined }, 'etaError must be'],
    [{ ...ring, t: 6 }, 't must be a power of two'],
    [{ ...ring, t: 4096 }, 'below q, got 4096'],
    [{ ...ring, du: 10 }, 'got "du"'],
    [{ ...ring, form: 'cca' }, 'form must be "CCA" or "CPA"'],
    [{ ...e8, du: 14 }, 'du must be'],
    [{ ...e8, dv: 0 }, 'dv must be'],
    [{ ...frodo, n: 360 }, 'a multiple of 16'],
    [{ ...frodo, n: 1360 }, 'to 1344'],
    [{ ...frodo, q: 256 }, 'from 512'],
    [{ ...frodo, q: 2 ** 17 }, 'to 65536'],
    [{ ...frodo, bitsPerEntry: 5 }, '1 to 4'],
    [{ ...frodo, noise: new Array(14).fill(1) }, 'at most 13 weights'],
    [{ ...frodo, noise: [0, 1] }, 'giving 0 a chance'],
    [{ ...frodo, noise: [1, Number.NaN] }, 'noise must hold finite numbers'],
    [{ ...frodo, noise: [1] }, 'a value other than 0'],
    [{ ...frodo, form: 'CCA' }, 'form must be "CPA" for kind "frodo"'],
    [{ kind: 'module' }, 'kind must be'],
  ])('%o names its limit', async (parameters, message) => {
    await expect(load(parameters)).rejects.toMatchObject({
      code: 'ERR_INVALID_PARAMETERS',
      message: expect.stringContaining(message),
    });
  });

  test.each([
    [ring, undefined, 'ERR_INSECURE_SCHEME'],
    [ring, { allowInsecure: 1 }, 'ERR_INSECURE_SCHEME'],
    [ring, { allowInsecure: true, form: 'CPA' }, 'ERR_INVALID_OPTION'],
    [ring, { allowInsecure: true, backend: 'gpu' }, 'ERR_BACKEND_UNAVAILABLE'],
    [ring, null, 'ERR_INVALID_TYPE'],
    [ring, Promise.resolve({ allowInsecure: true }), 'ERR_INVALID_TYPE'],
    [Promise.resolve(ring), { allowInsecure: true }, 'ERR_INVALID_TYPE'],
    [undefined, { allowInsecure: true }, 'ERR_INVALID_TYPE'],
    ['JarJar', { allowInsecure: true }, 'ERR_INVALID_TYPE'],
  ])('%j with %j is %s', async (parameters, options, code) => {
    await expect(loadCustomKem(parameters, options)).rejects.toMatchObject({ code });
  });
});

describe('the limits', () => {
  const named = allGroups()
    .flatMap(({ sets }) => sets)
    .filter(({ lattice }) => LIMITS.some(({ kinds }) => kinds.includes(lattice.kind)));

  test('admit every named row', () => {
    expect(named.length).toBeGreaterThan(30);
    expect(named.filter(({ lattice }) => brokenLimit(lattice))).toEqual([]);
  });

  test("leave the named rows' noise as it is", () => {
    for (const { noise } of named.map(({ lattice }) => lattice).filter((set) => set.noise)) {
      expect(thresholdWeights(noiseThresholds(noise))).toEqual(noise);
    }
  });

  test('are the table in the guide', () => {
    const code = (names) => names.map((name) => `\`${name}\``).join(', ');
    const rows = LIMITS.map(
      ({ kinds, fields, rule }) => `| ${code(kinds)} | ${code(fields)} | ${rule} |\n`,
    );
    expect(readFileSync(fromRoot('docs/guides/workbench.md'), 'utf8')).toContain(
      `|\n${rows.join('')}\n`,
    );
  });
});
