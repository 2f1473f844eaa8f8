import { createHash, createPrivateKey, createPublicKey, diffieHellman } from 'node:crypto';
import { expect, test } from 'vitest';
import { describeProbe } from '../support/probes.js';
import { fromNumber, P, smallOrderPoints, toNumber } from './x25519-points.js';

const ZERO = Buffer.alloc(32);
const ONE = fromNumber(1n);
const BASE = fromNumber(9n);

const hex = (text: string) => Buffer.from(text, 'hex');
const seeded = (label: string) => createHash('sha256').update(label).digest();
const range = (length: number) => Array.from({ length }, (_, index) => index);

/** node:crypto's X25519, which throws where the result is zero. */
function reference(scalar: Buffer, point: Buffer) {
  const pkcs8 = Buffer.concat([hex('302e020100300506032b656e04220420'), scalar]);
  const spki = Buffer.concat([hex('302a300506032b656e032100'), point]);
  const privateKey = createPrivateKey({ key: pkcs8, format: 'der', type: 'pkcs8' });
  const publicKey = createPublicKey({ key: spki, format: 'der', type: 'spki' });
  return diffieHellman({ privateKey, publicKey });
}

/** Scalars whose 5-bit windows are all alike, to reach every table entry with either sign. */
const uniformScalars = range(32).map((digit) =>
  fromNumber(BigInt.asUintN(256, (BigInt(digit) * (2n ** 260n - 1n)) / 31n)),
);
const edgePoints = [2n, 9n, P - 2n, P + 2n, P + 9n, P + 18n, 2n ** 254n]
  .flatMap((u) => [u, u + 2n ** 255n])
  .map(fromNumber);

/**
 * Numbers whose limbs are each the largest or zero, in either layout, or lie on either side of 2^50,
 * where a signed limb changes its sign.
 */
const extremeNumbers = [
  ...range(32).flatMap((pattern) =>
    [2n ** 51n - 1n, 2n ** 50n, 2n ** 50n - 1n, 2n ** 26n - 1n, 2n ** 51n - 2n ** 26n].map((limb) =>
      range(5).reduce(
        (sum, i) => sum + ((BigInt((pattern >> i) & 1) * limb) << BigInt(51 * i)),
        0n,
      ),
    ),
  ),
  ...range(39).map((step) => P - 20n + BigInt(step)),
];

const cases = [
  ...range(60).map((index) => [seeded(`scalar ${index}`), seeded(`point ${index}`)]),
  ...uniformScalars.map((scalar, index) => [scalar, seeded(`peer ${index}`)]),
  ...extremeNumbers
    .filter((u, index) => u > 1n && u < P - 1n && index % 4 === 3)
    .map((u, index) => [seeded(`extreme ${index}`), fromNumber(u)]),
  ...edgePoints.map((point, index) => [seeded(`edge ${index}`), point]),
].map(([scalar, point]) => ({
  scalar,
  point,
  publicKey: reference(scalar, BASE),
  shared: reference(scalar, point),
}));

/** Whether u^3 + 486662 u^2 + u is a square, by Euler's criterion. Otherwise u is on the twist. */
function isOnCurve(point: Buffer) {
  const u = BigInt.asUintN(255, toNumber(point));
  const vSquared = u * (u * (u + 486662n) + 1n);
  const bits = [...((P - 1n) / 2n).toString(2)];
  return (
    bits.reduce((power, bit) => (power * power * (bit === '1' ? vSquared : 1n)) % P, 1n) === 1n
  );
}

const onCurve = cases.map(({ point }) => isOnCurve(point));

/** In the order of `method` in the C. */
const [BY_LADDER, BY_BASE_TABLE, BY_PEER_TABLE] = range(3);

function tests(probe) {
  /** Runs a probe on records that start with `inputs`, and returns the 32-byte results after them. */
  function run(name: string, inputs: Buffer[], results: number) {
    const inputLength = inputs[0].length;
    const stride = inputLength + 32 * results;
    const input = Buffer.concat(inputs.map((record) => Buffer.concat([record], stride)));
    const { value, output } = probe(name, {
      argument: inputs.length,
      input,
      outputLength: input.length,
    });
    expect(value).toBe(0);
    return inputs.map((_, record) =>
      range(results).map((index) =>
        Buffer.from(output.buffer, record * stride + inputLength + 32 * index, 32),
      ),
    );
  }
  const exchanges = (pairs: Buffer[][]) =>
    run(
      'exchanges',
      pairs.map((pair) => Buffer.concat(pair)),
      4,
    );

  test('gives the results of RFC 7748, 5.2 and 6.1', () => {
    const alice = hex('77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a');
    const bob = hex('5dab087e624a8a4b79e17f8b83800ee66f3bb1292618b6fd1c2f8b27ff88e0eb');
    const alicePublic = hex('8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a');
    const bobPublic = hex('de9edb7d7b7dc1b4d35b61c2ece435373f8343c85b78674dadfc7e146f882b4f');
    const shared = hex('4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742');
    const [first, second, byAlice, byBob] = exchanges([
      [
        hex('a546e36bf0527c9d3b16154b82465edd62144c0ac1fc5a18506a2244ba449ac4'),
        hex('e6db6867583030db3594c1a424b15f7c726624ec26b3353b10a903a6d0ab1c4c'),
      ],
      [
        hex('4b66e9d4d1b4673c5ad22691957d6af5c11b6421e0ea01d42ca4169e7918ba0d'),
        hex('e5210f12786811d3f4b7959d0538ae2c31dbe7106fc03c3efc4cd549c715a493'),
      ],
      [alice, bobPublic],
      [bob, alicePublic],
    ]);
    expect([first[1].toString('hex'), second[1].toString('hex')]).toEqual([
      'c3da55379de9c6908e94ea4df28d084f32eccf03491c71f754b4075577a28552',
      '95cbde9476e8907d7aade45cb4b873f88b595a68799fa152e6f8f7647aac7957',
    ]);
    expect(byAlice).toEqual([alicePublic, shared, shared, ONE]);
    expect(byBob).toEqual([bobPublic, shared, shared, ONE]);
  });

  test.each([
    [1, '422c8e7a6227d7bca1350b3e2bb7279f7897b87bb6854b783c60e80311ae3079'],
    [1000, '684cf59ba83309552800ef566f2f4d3c1c3887c49360e3875f2eb94d99532c51'],
  ])('gives the result of RFC 7748 after %i iterations', (argument, expected) => {
    const input = Buffer.concat([BASE, BASE]);
    const { value, output } = probe('iterate', { argument, input, outputLength: 32 });
    expect([value, Buffer.from(output).toString('hex')]).toEqual([0, expected]);
  });

  test('equals node:crypto on random, extreme and unreduced points, by ladder and by table', () => {
    // A point on the twist gets no table, and goes by the ladder.
    expect(new Set(onCurve).size).toBe(2);
    expect(exchanges(cases.map(({ scalar, point }) => [scalar, point]))).toEqual(
      cases.map(({ publicKey, shared }, index) => [
        publicKey,
        shared,
        shared,
        fromNumber(BigInt(onCurve[index])),
      ]),
    );
  });

  test('gives zero for every point of small order, which node:crypto refuses too', () => {
    const { scalar, publicKey } = cases[0];
    for (const point of smallOrderPoints) expect(() => reference(scalar, point)).toThrow();
    const results = exchanges(smallOrderPoints.map((point) => [scalar, point]));
    expect(results.map((fields) => fields.slice(0, 3))).toEqual(
      smallOrderPoints.map(() => [publicKey, ZERO, ZERO]),
    );
  });

  test('gives each job of a group its own result, beside any number of zeros', () => {
    const members = range(64).flatMap((group) => {
      const size = 1 + (group % 16);
      return range(size).map((place) => {
        const [pick, kind, way] = seeded(`member ${group} ${place}`);
        const { scalar, point, publicKey, shared } = cases[pick % cases.length];
        // The first round of sizes has only ladders, and the last only points of small order.
        const method = group < 16 ? BY_LADDER : way % (place < 2 ? 3 : 2);
        const isSmall = group >= 48 || kind < 64;
        const peer = isSmall ? smallOrderPoints[pick % smallOrderPoints.length] : point;
        const result = method === BY_BASE_TABLE ? publicKey : isSmall ? ZERO : shared;
        const flags = Buffer.of(method, Number(place === size - 1));
        return { method, result, input: Buffer.concat([scalar, peer, flags], 96) };
      });
    });
    expect(members.some(({ method }) => method === BY_PEER_TABLE)).toBe(true);
    expect(
      run(
        'groups',
        members.map(({ input }) => input),
        2,
      ),
    ).toEqual(members.map(({ result }) => [result, result === ZERO ? ONE : ZERO]));
  });

  test.each([
    ['rounding down', 0x3f80],
    ['rounding up', 0x5f80],
    ['rounding to zero, and subnormals flushed', 0xffc0],
    ['every exception trapped', 0x0000],
  ])("gives the same with %s, and leaves the host's setting", (_, argument) => {
    const { scalar, point, publicKey, shared } = cases[onCurve.indexOf(true)];
    const input = Buffer.concat([scalar, point], 192);
    const { value, output } = probe('exchange_under_control_word', {
      argument,
      input,
      outputLength: 160,
    });
    expect(value).toBe(0);
    expect(Buffer.from(output.subarray(64))).toEqual(Buffer.concat([publicKey, shared, shared]));
  });

  test('multiplies, squares and encodes numbers with extreme limbs', () => {
    const partners = [0n, 2n ** 255n - 1n, ...extremeNumbers.slice(156, 158)];
    const pairs = extremeNumbers.flatMap((a) =>
      partners.flatMap((b) => [
        [a, b],
        [b, a],
      ]),
    );
    const inputs = pairs.map((pair) => Buffer.concat(pair.map(fromNumber)));
    expect(run('products', inputs, 3).map((results) => results.map(toNumber))).toEqual(
      pairs.map(([a, b]) => [a, a * a - b * b, (a - b) ** 2n].map((n) => ((n % P) + P) % P)),
    );
  });

  test.each([2, 16])('stays within the stack that is wiped after %i jobs', (argument) => {
    expect(probe('stack_bound', { argument }).value).toBe(0);
  });

  test('inverts small, large, sparse and random numbers, and takes zero to zero', () => {
    const values = [
      0n,
      ...range(255).flatMap((bit) => [1n << BigInt(bit), P - (1n << BigInt(bit))]),
      ...range(200).flatMap((small) => [BigInt(small + 1), P - BigInt(small + 1)]),
      ...range(500).map((index) => toNumber(seeded(`inverse ${index}`)) % P),
    ];
    const invert = (numbers: bigint[]) => {
      const input = Buffer.concat(numbers.map(fromNumber));
      const options = { argument: numbers.length, input, outputLength: input.length };
      const { output } = probe('inverses', options);
      return numbers.map((_, index) => toNumber(output.subarray(32 * index, 32 * index + 32)) % P);
    };
    const inverses = invert(values);
    expect(inverses.map((inverse, index) => (inverse * values[index]) % P)).toEqual(
      values.map((value) => (value ? 1n : 0n)),
    );
    // Results next to 0 and p are the ones that carry furthest.
    expect(invert(inverses)).toEqual(values);
  });
}

describeProbe('tests/kernels/x25519.c', tests, ['wasm-relaxed']);
