import { expect, test } from 'vitest';
import { blockProductLaw, multiplierClasses } from '../../src/analysis/block-product.js';
import {
  binomialLaw,
  forEachValue,
  productLaw,
  roundingLaw,
  sumLaw,
  symmetricLaw,
} from '../../src/analysis/law.js';
import { logErfc } from '../../src/analysis/numeric.js';
import { upperTail } from '../../src/analysis/tail.js';
import { logDeterminant, tridiagonalize } from '../../src/analysis/tridiagonal.js';

test('a tail far below the smallest double keeps its precision', () => {
  expect(upperTail([[4000, binomialLaw(1)]], 2500, 1).convolution.log2).toBeCloseTo(-2436.375, 3);
});

test('a tail equals plain convolution at every threshold, up to and past the largest value', () => {
  const product = productLaw(binomialLaw(2), binomialLaw(1));
  const rounding = roundingLaw(97, 8);
  let plain = rounding;
  for (let i = 0; i < 20; i++) plain = sumLaw(plain, product);
  for (let threshold = -5; threshold < 50; threshold++) {
    let chance = 0;
    forEachValue(plain, (value, mass) => {
      if (value >= threshold) chance += mass;
    });
    const { convolution, chernoff } = upperTail(
      [
        [20, product],
        [1, rounding],
      ],
      threshold,
      1,
    );
    expect(convolution.log2).toBeCloseTo(Math.log2(chance), 7);
    expect(convolution.basis).toBe('exact');
    expect(chernoff.log2).toBeGreaterThanOrEqual(convolution.log2);
  }
});

test('a tail that rounding errors would swamp is reported as a bound', () => {
  const rareJump = symmetricLaw([1, ...new Array(99).fill(0), 1e-30]);
  const { convolution } = upperTail([[4, rareJump]], 1, 1);
  expect(convolution.basis).toBe('bound');
  expect(convolution.log2).toBeGreaterThan(Math.log2(4e-30));
});

test('the law of a block product equals that of every schoolbook product', () => {
  const [r, etaA, etaB] = [4, 2, 1];
  const vectors = (eta, length) =>
    length === 0
      ? [[[], 1]]
      : vectors(eta, length - 1).flatMap(([start, chance]) =>
          Array.from(binomialLaw(eta).mass, (mass, i) => [[...start, i - eta], chance * mass]),
        );
  const expected = new Map();
  for (const [a, first] of vectors(etaA, r)) {
    for (const [b, second] of vectors(etaB, r)) {
      let sum = 0;
      for (let i = 0; i < r; i++)
        for (let j = 0; j < r; j++) sum += (i + j < r ? 1 : -1) * a[i] * b[j];
      expected.set(sum, (expected.get(sum) ?? 0) + first * second);
    }
  }
  forEachValue(blockProductLaw(multiplierClasses(r, etaB), etaA), (value, chance) => {
    expect(chance / expected.get(value)).toBeCloseTo(1, 12);
    expected.delete(value);
  });
  expect(expected.size).toBe(0);
});

test.each([
  // From Python's math.erfc.
  [0, 1],
  [0.5, 0.4795001221869535],
  [1.999, 0.004698443348629488],
  [2, 0.004677734981047265],
  [10, 2.088487583762545e-45],
  [25, 8.300172571196522e-274],
])('erfc(%f) has relative accuracy', (x, expected) => {
  expect(logErfc(x)).toBeCloseTo(Math.log(expected), 11);
});

test('the tridiagonal form keeps the eigenvalues', () => {
  // I + (all ones) has the eigenvalue 6 once and 1 four times.
  const form = tridiagonalize(5, (i, j) => (i === j ? 2 : 1));
  expect(logDeterminant(form, 0.1)).toBeCloseTo(Math.log(0.64 * 0.99 ** 4), 12);
  expect(logDeterminant(form, 0.17)).toBe(-Infinity);
});
