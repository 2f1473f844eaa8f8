import { describe, expect, it } from 'vitest';
import { formatRegressions } from '../bench/targets/regressions.js';
import { formatTargets, measureTargets } from '../bench/targets/table.js';

describe('the targets', () => {
  const summary = (median) => ({ median, lower: median, upper: median });

  it('marks each cell as met, short or unmeasured', () => {
    const cell = (column, value, goal) => ({
      column,
      goal,
      speedUp: summary(value),
      microseconds: summary(9),
    });
    const cells = [cell('wasm-simd', 1.14, 1.15), cell('avx2', 1.1, 1.1)];
    expect(formatTargets([{ work: 'Work', rival: 'released', cells }])).toMatch(
      /1\.14x .* SHORT of 1\.15 .* 1\.10x .* meets 1\.1 .* unmeasured$/,
    );
  });

  it('fails if the C program cannot start', async () => {
    await expect(measureTargets([], 0, 'no-such-program')).rejects.toThrow('ENOENT');
  });

  it('names the schemes that are slower than the release by more than the noise', () => {
    const ratios = { A: 0.9, B: 0.97, C: 1.5 };
    const all = Object.entries(ratios).map(([scheme, speedUp]) => ({
      scheme,
      backend: 'wasm',
      speedUp,
    }));
    expect(formatRegressions(all)).toMatch(/0\.900x +0\.970x +1\.50x\n.*: A wasm 0\.900x$/);
  });
});
