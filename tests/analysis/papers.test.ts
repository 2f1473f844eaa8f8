// Figures from the papers that belong to no shipped scheme, and so need the internal modules.
import { analyze } from 'lattice-kem/analysis';
import { expect, test } from 'vitest';
import {
  blockProductLaw,
  multiplierClasses,
  squaredNormLaw,
} from '../../src/analysis/block-product.js';
import { coreSvp } from '../../src/analysis/core-svp.js';
import { gaussianEstimate, strideBound } from '../../src/analysis/e8.js';
import { binomialLaw, symmetricLaw } from '../../src/analysis/law.js';
import { reconciliationFailure, twoStageBound } from '../../src/analysis/reconciliation.js';
import { bitsAfterReduction } from '../../src/analysis/renyi.js';
import { repetitionTail } from '../../src/analysis/repetition.js';
import { upperTail } from '../../src/analysis/tail.js';
import { expectBits } from './close.js';

const BCNS = { n: 1024, q: 2 ** 32 - 1, sigmaSecret: 3.192, sigmaError: 3.192 };
const NTRU = { n: 743, q: 2 ** 11, sigmaSecret: Math.sqrt(2 / 3), sigmaError: Math.sqrt(2 / 3) };

test.each([
  ['BCNS', 'primal', BCNS, 1062, 296, [86.57, 78.52, 61.43]],
  ['BCNS', 'dual', BCNS, 1055, 296, [86.57, 78.52, 61.43]],
  ['NTRU', 'primal', NTRU, 613, 603, [176.37, 159.95, 125.13]],
  ['NTRU', 'dual', NTRU, 635, 600, [175.72, 159.39, 124.72]],
])("NewHope's Table 1: %s, %s attack", (_, attack, lwe, samples, blockSize, bits) => {
  const costs = coreSvp({ ...lwe, maxSamples: 2 * lwe.n, convention: 'newhope' })[attack];
  expect(costs.quantum).toMatchObject({ samples, blockSize });
  expectBits(costs.classical.bits, bits[0]);
  expectBits(costs.quantum.bits, bits[1]);
  expectBits(costs.plausible.bits, bits[2]);
});

test.each([
  [4, 16, 102500, 10.1, 0.0055, -61.41],
  [2, 24, 36000, 9.5, 0.006, -55.05],
  [4, 8, 66500, 17.8, 0.0055, -216.54],
  [2, 8, 34000, 17.6, 0.006, -213.39],
])("the authors' two-stage bound for r = %i, eta = %i", (r, eta, norm, tau, theta, expected) => {
  const norms = squaredNormLaw(multiplierClasses(r, eta));
  expectBits(twoStageBound(r, norms, { norm, tau, theta }), expected);
});

test.each([
  [512, 24, (3 * 12289) / 4 / Math.SQRT2, -59.44, -92.91],
  [1024, 8, (3 * 12289) / 4, -236.68, -393.53],
  [512, 8, (3 * 12289) / 4 / Math.SQRT2, -391.37, -696.49],
  [512, 8, (3 * 12289) / 8, -227.56, -385.45],
])('reconciliation with n = %i, eta = %i and tolerance %i', (n, eta, tolerance, best, exact) => {
  const { twoStage, convolution } = reconciliationFailure(n, eta, tolerance);
  expectBits(twoStage.log2, best);
  expectBits(convolution.log2, exact);
});

test("JarJar misses its paper's 2^-55 even when averaged over the hints", () => {
  const hintError = symmetricLaw(new Array(Math.ceil(12289 / 8)).fill(1));
  const noise = [
    [512, blockProductLaw(multiplierClasses(2, 24), 24)],
    [2, binomialLaw(24)],
    [1, hintError],
  ];
  expectBits(upperTail(noise, Math.ceil(12289 / 2), 4 * 256).convolution.log2, -50.33);
});

test('NewHope-1024 with two coefficients for each of 512 key bits', () => {
  const ring = { kind: 'ring', n: 1024, q: 12289, etaSecret: 8, etaError: 8, t: 8 };
  expectBits(repetitionTail(ring, 512).convolution.log2, -227.74);
});

test("Frodo-Paranoid with the proceedings' noise table", () => {
  const { log2Failure, renyi } = analyze({
    kind: 'frodo',
    n: 864,
    q: 2 ** 15,
    bitsPerEntry: 4,
    noise: [19304, 14701, 6490, 1659, 245, 20, 1],
    sigma: Math.sqrt(1.75),
    renyiOrder: 500,
  });
  expectBits(log2Failure, -35.81);
  expect(renyi.divergence).toBeCloseTo(1.0000284, 7);
});

test("the proceedings' attack costs for Frodo-Recommended are those of half its modulus", () => {
  const noise = [1206, 919, 406, 104, 15, 1];
  const halved = { kind: 'frodo', n: 752, q: 2 ** 14, bitsPerEntry: 4, noise };
  const { primal, dual } = analyze({ ...halved, sigma: Math.sqrt(1.75) }).attacks;
  expect(primal.classical).toMatchObject({ samples: 737, blockSize: 532 });
  expect(dual.classical).toMatchObject({ samples: 718, blockSize: 528 });
});

test.each([
  [592, 1, [1570, 990, 248, 24, 1], [138.06, 126.03, 100.51], [132.04, 120.33, 95.52]],
  [752, 1.75, [1206, 919, 406, 104, 15, 1], [151.96, 138.64, 110.41], [145.23, 132.06, 104.15]],
  [
    864,
    1.75,
    [19304, 14700, 6490, 1659, 245, 21, 1],
    [179.11, 163.3, 129.75],
    [178.48, 162.69, 129.23],
  ],
])("Frodo's primal costs after the reduction, n = %i", (n, variance, weights, before, after) => {
  for (const [i, bits] of before.entries()) {
    const left = bitsAfterReduction(bits, symmetricLaw(weights), Math.sqrt(variance), 16 * n + 64);
    expectBits(left, after[i]);
  }
});

test.each([
  // n, q, eta, dv, du, bound in X^n + 1 at stride n / 8, the estimate of Tables II and III
  [512, 12289, 14, 4, 11, -247.27, undefined],
  [512, 12289, 8, 4, 10, -307.84, undefined],
  [512, 12289, 8, 3, 10, -250.52, undefined],
  [1024, 12289, 10, 4, 12, -307.29, undefined],
  [1024, 12289, 8, 4, 11, -356.58, undefined],
  [1024, 12289, 4, 3, 11, -663.05, undefined],
  [512, 7681, 6, 3, 10, -253.76, -203.78],
  [640, 7681, 6, 3, 10, -224.47, -158.79],
  [768, 7681, 4, 3, 10, -318.8, -245.24],
  [1024, 7681, 4, 4, 10, -339.38, -302.69],
  [1024, 7681, 6, 4, 11, -299.54, -266.56],
  [1024, 7681, 2, 3, 10, -540.52, -471.43],
  [512, 3329, 3, 3, 10, -269.23, -192.5],
  [1024, 3329, 2, 3, 10, -307.32, -178.27],
])(
  'AKCN-E8 as published: n = %i, q = %i, eta = %i, dv = %i',
  (n, q, eta, dv, du, bound, tables) => {
    const set = { kind: 'e8', n, q, eta, du, dv };
    const refused = n === 640 || n === 768;
    expectBits(refused ? strideBound(set) : analyze(set).failure.paperBlocks.log2, bound);
    if (tables === undefined) return;
    const reach = 2 ** (Math.ceil(Math.log2(q)) - du - 1);
    expectBits(gaussianEstimate(set, (reach * (reach + 1)) / 3, n / 16), tables);
  },
);
