// Every figure of the named schemes, and the table made from them. They share this file because
// `analyze` remembers its results within one process.
import { readFileSync } from 'node:fs';
import { schemes } from 'lattice-kem';
import { analyze } from 'lattice-kem/analysis';
import { describe, expect, test } from 'vitest';
import { SCHEMES_PAGE, withCurrentTables } from '../../scripts/lib/scheme-tables.js';
import { expectBits } from './close.js';

const MODELS = ['classical', 'quantum', 'plausible'];

describe('the repetition code', () => {
  test.each([
    // set, Chernoff, exact, quantum bits, a looser bound on the shipped decoder
    ['512', -393.78, -399.87, 101.59, -393],
    ['512-Q7681', -195.53, -200.96, 101.86, -195],
    ['512-Q3329', -233.94, -239.29, 100.8, -233],
    ['512-Q2017', -192.51, -197.74, 108.59, -192],
    ['512-Q1601', -165.3, -170.36, 109.4, -164],
    ['512-Q1409', -192.68, -197.75, 108.23, -192],
    ['512-Q769', -179.11, -183.96, 112.47, -174],
    ['1024', -412.71, -418.84, 233.71, -412],
    ['1024-Q7681', -208.05, -213.54, 233.69, -207],
    ['1024-Q3329', -243.97, -249.48, 230.24, -243],
    ['1024-Q2017', -199.1, -204.48, 245.36, -198],
    ['1024-Q1601', -170.45, -175.68, 245.36, -170],
    ['1024-Q1409', -197.07, -202.36, 242.98, -196],
    ['1024-Q769', -177.04, -182.19, 251.2, -176],
  ])('NewHope-%s has its reference figures', (set, chernoff, exact, quantum, looser) => {
    const { log2Failure, failure, quantumBits, basis } = analyze(`NewHope-${set}-CCA`);
    expectBits(log2Failure, exact);
    expectBits(failure.chernoff.log2, chernoff);
    expectBits(quantumBits, quantum);
    expect(basis.log2Failure).toBe('exact');
    expect(failure.decoder.log2).toBeLessThan(looser);
    expectBits(failure.decoder.log2, chernoff, 0.7);
  });

  test("the shipped decoder's lopsided rounding costs something at the smallest modulus", () => {
    const { decoder, chernoff } = analyze('NewHope-512-Q769-CPA').failure;
    expect(decoder.log2).toBeGreaterThan(chernoff.log2 + 0.5);
    // From a separate calculation that reads each threshold off the decoder; θ is about 0.70.
    expectBits(decoder.log2, -178.47);
  });
});

test.each([
  ['NewHope-USENIX', -104.06, -67.74],
  ['NewHope-USENIX-Tor', -104.06, -67.74],
  ['JarJar', -44.79, -28.16],
])('%s is bounded with the worst hint', (name, convolution, twoStage) => {
  const { log2Failure, failure, basis } = analyze(name);
  expectBits(log2Failure, convolution);
  expectBits(failure.twoStage.log2, twoStage);
  expect(basis.log2Failure).toBe('bound');
});

test.each([
  ['Frodo-Challenge', -41.8],
  ['Frodo-Classical', -37.23],
  ['Frodo-Recommended', -40.94],
  ['Frodo-Paranoid', -35.78],
  ['FrodoKEM-640-AES', -138.73],
  ['FrodoKEM-976-SHAKE', -199.56],
  ['eFrodoKEM-1344-AES', -252.49],
  ['ML-KEM-512', -138.77],
  ['ML-KEM-768', -164.81],
  ['ML-KEM-1024', -174.76],
])('%s fails with probability 2^%f', (name, expected) => {
  expectBits(analyze(name).log2Failure, expected);
  expect(analyze(name).basis.log2Failure).toBe('exact');
});

test.each([
  // set, bound in the shipped ring and blocks, the paper's estimate, quantum bits
  ['512-Q12289-S', -244.8, -276.08, 110.08],
  ['512-Q12289-E', -303.7, -421.89, 101.59],
  ['512-Q12289-C', -247.9, -251.34, 101.59],
  ['1024-Q12289-S', -309.5, -307.03, 240.46],
  ['1024-Q12289-E', -351.6, -380.4, 233.71],
  ['1024-Q12289-C', -645.4, -761.22, 214.59],
  ['512-Q7681', -250.8, -244.26, 104.52],
  ['640-Q7681', -139.7, -190.83, 137.4],
  ['768-Q7681', -220.3, -305.02, 161.81],
  ['1024-Q7681', -335.1, -375.84, 227.33],
  ['1024-Q7681-S', -293.9, -298.91, 239.26],
  ['1024-Q7681-C', -530.0, -617.19, 208.23],
  ['512-Q3329', -266.3, -252.86, 107.16],
  ['1024-Q3329', -303.5, -254.75, 230.24],
])('AKCN-E8-%s is bounded in its own ring and blocks', (set, bound, estimate, quantum) => {
  const { log2Failure, failure, quantumBits, basis } = analyze(`AKCN-E8-${set}-CPA`);
  // The reference took θ from a coarser grid.
  expectBits(log2Failure, bound, 0.2);
  expectBits(failure.gaussian.log2, estimate);
  expectBits(quantumBits, quantum);
  expect([basis.log2Failure, failure.gaussian.basis]).toEqual(['bound', 'estimate']);
});

describe('core-SVP', () => {
  test.each([
    // scheme, attack, the model that the paper prints m and b for, m, b, bits in each model
    ['JarJar', 'primal', 'quantum', 623, 449, [131.32, 119.1, 93.18]],
    ['JarJar', 'dual', 'quantum', 602, 448, [131.03, 118.84, 92.97]],
    ['NewHope-USENIX', 'primal', 'quantum', 1100, 967, [282.83, 256.5, 200.67]],
    ['NewHope-USENIX', 'dual', 'quantum', 1099, 962, [281.37, 255.18, 199.63]],
    ['Frodo-Challenge', 'primal', 'classical', 338, 266, [85.86, 78.61, 63.26]],
    ['Frodo-Challenge', 'dual', 'classical', 331, 263, [84.96, 77.8, 62.62]],
    ['Frodo-Classical', 'primal', 'classical', 549, 442, [138.06, 126.03, 100.51]],
    ['Frodo-Classical', 'dual', 'classical', 544, 438, [136.88, 124.96, 99.67]],
    ['Frodo-Recommended', 'primal', 'classical', 716, 489, [151.96, 138.64, 110.41]],
    ['Frodo-Recommended', 'dual', 'classical', 737, 485, [150.78, 137.57, 109.57]],
    ['Frodo-Paranoid', 'primal', 'classical', 793, 581, [179.11, 163.3, 129.75]],
    ['Frodo-Paranoid', 'dual', 'classical', 833, 576, [177.64, 161.96, 128.7]],
  ])('%s, %s attack', (name, attack, printed, samples, blockSize, bits) => {
    const costs = analyze(name).attacks[attack];
    expect(costs[printed]).toMatchObject({ samples, blockSize });
    for (const [i, model] of MODELS.entries()) expectBits(costs[model].bits, bits[i]);
  });

  test.each([
    // scheme, second model, then classical and second bits for the primal and the dual attack
    ['FrodoKEM-640-AES', 'plausible', 150.78, 109.57, 149.59, 108.73],
    ['FrodoKEM-976-AES', 'plausible', 215.96, 155.97, 214.48, 154.92],
    ['FrodoKEM-1344-AES', 'plausible', 281.57, 202.64, 279.81, 201.39],
    ['ML-KEM-512', 'quantum', 118.45, 107.43, 118.16, 107.16],
    ['ML-KEM-768', 'quantum', 182.22, 165.26, 181.34, 164.46],
    ['ML-KEM-1024', 'quantum', 255.34, 231.57, 253.87, 230.24],
  ])('%s is as strong as its cheaper attack', (name, model, ...expected) => {
    const { attacks, classicalBits } = analyze(name);
    const costs = [attacks.primal, attacks.dual].flatMap((cost) => [cost.classical, cost[model]]);
    for (const [i, { bits }] of costs.entries()) expectBits(bits, expected[i]);
    expectBits(classicalBits, expected[2]);
  });
});

describe('Rényi divergence', () => {
  test.each([
    ['NewHope-USENIX', 9, 1.0006357],
    ['Frodo-Challenge', 20, 1.0020824],
    ['Frodo-Classical', 5, 1.0000245],
    ['Frodo-Recommended', 100, 1.0003011],
    ['Frodo-Paranoid', 500, 1.0000146],
  ])('%s at order %i', (name, order, divergence) => {
    expect(analyze(name).renyi.order).toBe(order);
    expect(analyze(name).renyi.divergence).toBeCloseTo(divergence, 7);
  });

  test("NewHope's 5120 samples cost a factor of 25.891", () => {
    expect(analyze('NewHope-USENIX').renyi.divergence ** 5120).toBeCloseTo(25.891, 3);
  });

  test.each([
    ['Frodo-Classical', [130.89, 119.28, 94.7]],
    ['Frodo-Recommended', [144.06, 130.997, 103.32]],
    ['Frodo-Paranoid', [177.004, 161.36, 128.18]],
  ])('%s after the reduction', (name, bits) => {
    const { afterReduction } = analyze(name).renyi;
    for (const [i, model] of MODELS.entries()) expectBits(afterReduction[model], bits[i]);
  });
});

describe('names', () => {
  test('every scheme is analysed, in any case, with its own name and sizes', () => {
    for (const { name, lengths } of schemes) {
      const analysis = analyze(name.toUpperCase());
      expect(analysis.name).toBe(name);
      expect(lengths).toMatchObject(analysis.sizes);
      expect(analysis.log2Failure).toBeLessThan(-35);
      expect(analysis.quantumBits).toBeLessThan(analysis.classicalBits);
    }
  });

  test.each([
    ['x-wing', 'X-Wing', 'ML-KEM-768', [1216, 1120, 32]],
    ['X25519MLKEM768', 'X25519MLKEM768', 'ML-KEM-768', [1216, 1120, 64]],
    ['x25519+frodo-classical', 'X25519+Frodo-Classical', 'Frodo-Classical', [7152, 7144, 32]],
    ['X25519+X-Wing', 'X25519+X-Wing', 'ML-KEM-768', [1248, 1152, 32]],
  ])("%s has its own sizes and its lattice part's figures", (given, name, latticePart, bytes) => {
    const [publicKey, ciphertext, sharedSecret] = bytes;
    const sizes = { publicKey, ciphertext, sharedSecret };
    expect(analyze(latticePart).latticePart).toBeUndefined();
    expect(analyze(given)).toEqual({ ...analyze(latticePart), name, latticePart, sizes });
  });

  test.each([
    ['X-Wing', { kind: 'module', n: 256, q: 3329, rank: 3, eta1: 2, eta2: 2, du: 10, dv: 4 }],
    ['JarJar', { kind: 'reconciliation', n: 512, q: 12289, eta: 24 }],
    ['NewHope-1024-CCA', { kind: 'ring', n: 1024, q: 12289, etaSecret: 8, etaError: 8, t: 8 }],
    ['AKCN-E8-768-Q7681-CPA', { kind: 'e8', n: 768, q: 7681, eta: 4, du: 10, dv: 3 }],
  ])('%s has the parameters of its paper', (name, parameters) => {
    expect(analyze(name).parameters).toEqual(parameters);
  });

  test.each([
    'NewHope-512-Q769-CPA',
    'AKCN-E8-512-Q12289-E-CPA',
    'AKCN-E8-640-Q7681-CPA',
    'Frodo-Recommended',
    'FrodoKEM-1344-AES',
  ])("%s's parameters give its own figures", (name) => {
    expect({ name, ...analyze(analyze(name).parameters) }).toEqual(analyze(name));
  });

  test('a caller cannot change what the next one is told', () => {
    expect(() => {
      analyze('ML-KEM-512').attacks.dual.quantum.bits = 1;
    }).toThrow(TypeError);
  });
});

describe('docs/reference/schemes.md', () => {
  const page = readFileSync(SCHEMES_PAGE, 'utf8');

  test('is up to date (run `npm run docs` if not)', () => {
    expect(page).toBe(withCurrentTables(page));
  });

  test('has a row for every scheme', () => {
    const unpadded = page.replace(/ +/g, ' ');
    for (const { name, status } of schemes)
      expect(unpadded).toContain(`| \`${name}\` | ${status} |`);
  });

  test('gets a stale figure repaired', () => {
    const stale = page.replace(' 1184 |', ' 1185 |');
    expect(stale).not.toBe(page);
    expect(withCurrentTables(stale)).toBe(page);
  });
});
