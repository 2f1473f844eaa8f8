import { expect } from 'vitest';

/** Reference values have two decimals, and must be met to a hundredth of a bit. */
export function expectBits(actual: number | undefined, expected: number, tolerance = 0.01): void {
  expect(
    Math.abs((actual ?? Number.NaN) - expected),
    `${actual} against ${expected}`,
  ).toBeLessThanOrEqual(tolerance);
}
