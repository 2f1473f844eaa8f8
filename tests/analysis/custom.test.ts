import fc from 'fast-check';
import { type Analysis, analyze, KemError } from 'lattice-kem/analysis';
import { describe, expect, test } from 'vitest';

const ring = { kind: 'ring', n: 512, q: 1601, etaSecret: 1, etaError: 3, t: 8 };
const e8 = { kind: 'e8', n: 512, q: 7681, eta: 6, du: 10, dv: 3 };
const frodo = { kind: 'frodo', n: 592, q: 4096, bitsPerEntry: 2, noise: [1570, 990, 248, 24, 1] };
const frodoKem = {
  kind: 'frodokem',
  n: 1344,
  q: 65536,
  bitsPerEntry: 4,
  noise: [18286, 14320, 6876, 2023, 364, 40, 2],
};

function refusal(input) {
  try {
    analyze(input);
  } catch (error) {
    expect(error).toBeInstanceOf(KemError);
    return error;
  }
  expect.unreachable('the input was accepted');
}

function numbersIn(value) {
  return typeof value === 'object' ? Object.values(value).flatMap(numbersIn) : [value];
}

describe('custom parameters', () => {
  test.each([
    ['NewHope-512-Q1601-CPA', ring],
    ['Frodo-Classical', { ...frodo, sigma: 1 }],
    ['FrodoKEM-1344-AES', { ...frodoKem, sigma: 1.4 }],
  ])('equal to those of %s give its figures', (name, parameters) => {
    const { sizes, attacks, log2Failure } = analyze(name);
    const custom = analyze(parameters);
    expect(custom).toMatchObject({ sizes, attacks });
    expect(custom.log2Failure).toBeCloseTo(log2Failure, 9);
    expect(custom.name).toBeUndefined();
  });

  test('of kind e8 have the sizes of the single-use form', () => {
    expect(analyze(e8).sizes).toEqual(analyze('AKCN-E8-512-Q7681-CPA').sizes);
  });

  test("default to the noise's own deviation", () => {
    expect(analyze({ ...frodo, noise: [2, 1] }).renyi.sigma).toBeCloseTo(Math.SQRT1_2, 12);
  });

  test.each([frodo, frodoKem])(
    'of kind $kind gain nothing from a sigma far above their noise',
    (set) => {
      const own = analyze(set);
      for (const sigma of [1.11 * own.renyi.sigma, 10, 100]) {
        const { attacks, renyi } = analyze({ ...set, sigma });
        expect(attacks).toEqual(own.attacks);
        expect(renyi.sigma).toBe(sigma);
        expect(renyi.afterReduction.quantum).toBeLessThanOrEqual(own.renyi.afterReduction.quantum);
      }
      expect(analyze({ ...set, sigma: 1.05 * own.renyi.sigma }).quantumBits).toBeGreaterThan(
        own.quantumBits,
      );
      expect(analyze({ ...set, sigma: 0.5 }).quantumBits).toBeLessThan(own.quantumBits);
    },
  );

  test("that the kernels can run have their decoder's bound", () => {
    expect(analyze(ring).failure.decoder).toEqual(analyze('NewHope-512-Q1601-CPA').failure.decoder);
    expect(analyze(e8).failure.decoder).toEqual(analyze('AKCN-E8-512-Q7681-CPA').failure.chernoff);
  });

  test.each([
    [{ ...ring, etaSecret: 8 }, 'etaError'],
    [{ ...ring, q: 1600, etaSecret: 8 }, 'etaError'],
    [{ ...e8, q: 1601, du: 9 }, 'eta'],
  ])('%j fails more often with wider noise, whether it can run or not', (set, field) => {
    const figures = [6, 7, 8, 9, 10].map((eta) => analyze({ ...set, [field]: eta }).failure);
    for (const method of ['decoder', 'saddlepoint']) {
      const rates = figures.map((failure) => failure[method].log2);
      expect(rates).toEqual(rates.toSorted((a, b) => a - b));
    }
  });

  test('that cannot fail say so exactly', () => {
    const { log2Failure, basis } = analyze({ ...ring, q: 65537, etaError: 1, t: 65537 });
    expect([log2Failure, basis.log2Failure]).toEqual([-Infinity, 'exact']);
  });

  test('are neither frozen nor changed', () => {
    const parameters = structuredClone(frodo);
    analyze(parameters);
    expect(parameters).toEqual(frodo);
    expect(Object.isFrozen(parameters.noise)).toBe(false);
  });
});

describe('refusals', () => {
  test.each([
    [{ ...ring, n: 768 }, 'X^768 + 1 has the factor X^256 + 1'],
    [{ ...e8, n: 896 }, 'must be 640, 768 or a power of two, got 896: X^896 + 1 has the factor'],
    [{ ...ring, n: 761 }, 'has the factor X + 1'],
    [{ ...ring, n: 128 }, 'n must be an integer of at least 256, got 128'],
    [{ ...ring, n: 0 }, 'n must be an integer of at least 256, got 0'],
    [{ ...ring, n: '512' }, 'got "512"'],
    [{ ...ring, q: Number.NaN }, 'q must be an integer of at least 3, got NaN'],
    [{ ...ring, q: Infinity }, 'got Infinity'],
    [{ ...ring, q: 5 }, 'q must exceed 6'],
    [{ ...ring, etaSecret: 1.5 }, 'etaSecret must be an integer'],
    [{ ...ring, etaError: undefined }, 'etaError must be an integer of at least 1, got undefined'],
    [{ ...ring, t: 1 }, 't must be an integer from 2 to 2048, got 1'],
    [{ ...ring, eta: 2 }, 'takes n, q, etaSecret, etaError, t, got "eta"'],
    [{ ...e8, q: 4096 }, 'q must be odd'],
    [{ ...e8, du: 14 }, 'du must be an integer from 1 to 13, got 14'],
    [{ ...frodo, q: 4095 }, 'q must be a power of two'],
    [{ ...frodo, bitsPerEntry: 11 }, 'from 1 to 10, got 11'],
    [{ ...frodo, noise: 3 }, 'noise must be an array'],
    [{ ...frodo, noise: [1, 0] }, 'a value other than 0'],
    [{ ...frodo, noise: [1, -1] }, 'noise must hold finite numbers of at least 0, got -1'],
    [{ ...frodo, noise: [1, 1e-300] }, 'noise must have a deviation of at least 0.1'],
    [{ ...frodo, sigma: 0 }, 'sigma must be'],
    [{ ...frodo, renyiOrder: 1 }, 'renyiOrder must be'],
    [{ kind: 'module' }, 'kind must be "ring", "e8", "frodo" or "frodokem", got "module"'],
    [{}, 'got undefined'],
  ])('%j is impossible', (parameters, message) => {
    const error = refusal(parameters);
    expect(error.code).toBe('ERR_INVALID_PARAMETERS');
    expect(error.message).toContain(message);
  });

  test.each([
    [{ ...ring, n: 4096 }, 'n can be analysed up to 2048, got 4096'],
    [{ ...e8, n: 2 ** 1023 }, 'n can be analysed up to 2048'],
    [{ ...frodo, n: 1e9 }, 'n can be analysed up to 2048'],
    [{ ...ring, q: 2 ** 32 - 1 }, 'q can be analysed up to 131072'],
    [{ ...ring, etaError: 33 }, 'up to 32, got 33'],
    [
      { ...ring, n: 1024, etaSecret: 19, etaError: 20 },
      'etaSecret can be analysed up to 18 when n is 1024',
    ],
    [{ ...ring, n: 2048, etaSecret: 3 }, 'up to 2 when n is 2048'],
    [{ ...frodo, noise: new Array(33).fill(1) }, 'up to 32 weights, got 33'],
  ])('%j is too large', (parameters, message) => {
    const error = refusal(parameters);
    expect(error.code).toBe('ERR_PARAMETERS_TOO_LARGE');
    expect(error.message).toContain(message);
  });

  test.each(
    [undefined, null, 768, () => ring, Promise.resolve(ring), new Map(), [[ring]]].map((input) => [
      input,
    ]),
  )('%s is the wrong type', (input) => {
    expect(refusal(input).code).toBe('ERR_INVALID_TYPE');
  });

  test('a nested hybrid is refused as loadKem refuses it', () => {
    expect(refusal('X25519+X25519+JarJar').code).toBe('ERR_UNSUPPORTED_SCHEME');
  });

  test.each(['', 'ML-KEM-769', 'X25519+', 'NewHope-512', 'constructor'])(
    '%j is no scheme',
    (name) => expect(refusal(name).code).toBe('ERR_UNKNOWN_SCHEME'),
  );
});

test('any parameters give ordered figures without NaN, or a coded refusal', () => {
  const between = (min, max) => fc.integer({ min, max });
  const powerOfTwo = (min, max) => between(min, max).map((exponent) => 2 ** exponent);
  const odd = fc.oneof(between(1, 40), between(1, 2000)).map((half) => 2 * half + 1);
  const weight = fc.oneof(between(0, 100), fc.constantFrom(0, 5e-324, 1e-150, 1e308));
  const parameters = fc.oneof(
    fc.record({
      kind: fc.constant('ring'),
      n: powerOfTwo(8, 11),
      q: fc.oneof(odd, powerOfTwo(2, 12)),
      etaSecret: between(1, 3),
      etaError: between(1, 6),
      t: between(2, 40),
    }),
    fc.record({
      kind: fc.constant('e8'),
      n: powerOfTwo(5, 11),
      q: fc.oneof(odd, fc.constant(2 ** 17 - 1)),
      eta: between(1, 32),
      du: between(1, 10),
      dv: between(1, 6),
    }),
    fc.record({
      kind: fc.constantFrom('frodo', 'frodokem'),
      n: between(32, 400),
      q: powerOfTwo(3, 17),
      bitsPerEntry: between(1, 5),
      noise: fc.array(weight, { minLength: 2, maxLength: 6 }),
      sigma: fc.constantFrom(undefined, 0.1, 1, 100),
      renyiOrder: fc.constantFrom(undefined, 1.01, 1e6),
    }),
  );
  let accepted = 0;
  const property = fc.property(parameters, (input) => {
    let analysis: Analysis;
    try {
      analysis = analyze(input);
    } catch (error) {
      expect(error.code).toMatch(/^ERR_(INVALID_PARAMETERS|PARAMETERS_TOO_LARGE)$/);
      // The command and the demo count on this to name the field in their own words.
      expect(input).toHaveProperty(error.message.split(' ')[0]);
      return;
    }
    accepted++;
    expect(numbersIn(analysis)).not.toContain(Number.NaN);
    expect(analysis.log2Failure).toBeLessThanOrEqual(analysis.failure.chernoff.log2);
    expect(analysis.log2Failure).toBeLessThan(Infinity);
    const { chernoff, decoder = chernoff, saddlepoint } = analysis.failure;
    if (saddlepoint) expect(saddlepoint.log2).toBeLessThanOrEqual(Math.min(0, decoder.log2) + 1e-9);
    expect(analysis.quantumBits).toBeGreaterThan(0);
    expect(analysis.quantumBits).toBeLessThanOrEqual(analysis.classicalBits);
    expect(analysis.classicalBits).toBeLessThan(Infinity);
  });
  fc.assert(property, { seed: 2016, numRuns: 120 });
  expect(accepted).toBeGreaterThan(60);
});
