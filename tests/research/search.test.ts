// The long searches are in tests/interop/search.test.ts.
import { searchParameters } from 'lattice-kem/research';
import { expect, test, vi } from 'vitest';
import { checkedSearch, expectNoLargerThan } from './goals.js';

const goal = { kind: 'e8', minQuantumBits: 128, maxLog2Failure: -128 };

test.each([
  ['e8', 'AKCN-E8-1024-Q12289-S-CPA'],
  ['frodo', 'Frodo-Paranoid'],
])('a search of kind %s matches %s', expectNoLargerThan);

test.each(['ring', 'e8', 'frodo', 'frodokem'])(
  'an impossible goal of kind %s gives an empty list',
  async (kind) => {
    const onProgress = vi.fn();
    expect(await searchParameters({ ...goal, kind, minQuantumBits: 1000, onProgress })).toEqual([]);
    const [{ done, total }] = onProgress.mock.lastCall;
    expect(total).toBeGreaterThan(0);
    expect(done).toBe(total);
  },
);

test('no Frodo secret is much shorter than the goal', async () => {
  const found = await checkedSearch({
    kind: 'frodokem',
    minQuantumBits: 192,
    maxLog2Failure: -192,
  });
  expect(new Set(found.map(({ analysis }) => analysis.sizes.sharedSecret))).toEqual(
    new Set([24, 32]),
  );
});

test.each([
  [{ kind: 'e8', minQuantumBits: 240, minNoiseWidth: 5 }, ({ eta }) => eta],
  [{ kind: 'frodo', minQuantumBits: 256, minNoiseWidth: 1.3 }, ({ sigma }) => sigma],
])('%j finds no narrower noise', async (wanted, widthOf) => {
  const found = await checkedSearch({ ...wanted, maxLog2Failure: -30 });
  expect(found.length).toBeGreaterThan(0);
  for (const { parameters } of found) {
    expect(widthOf(parameters)).toBeGreaterThanOrEqual(wanted.minNoiseWidth);
  }
});

test('a search lets timers run, and stops when one aborts it', async () => {
  const search = searchParameters({ ...goal, kind: 'ring', signal: AbortSignal.timeout(1) });
  await expect(search).rejects.toMatchObject({ code: 'ERR_ABORTED' });
});

test.each([
  [Promise.resolve(goal), 'ERR_INVALID_TYPE'],
  [undefined, 'ERR_INVALID_TYPE'],
  [{ ...goal, kind: 'module' }, 'ERR_INVALID_PARAMETERS'],
  [{ ...goal, minQuantumBits: undefined }, 'ERR_INVALID_TYPE'],
  [{ ...goal, minQuantumBits: Number.NaN }, 'ERR_INVALID_OPTION'],
  [{ ...goal, maxLog2Failure: 128 }, 'ERR_INVALID_OPTION'],
  [{ ...goal, minNoiseWidth: -1 }, 'ERR_INVALID_OPTION'],
  [{ ...goal, minNoiseWidth: null }, 'ERR_INVALID_TYPE'],
  [{ ...goal, minClassicalBits: 128 }, 'ERR_INVALID_OPTION'],
])('%o is refused', async (input, code) => {
  await expect(searchParameters(input)).rejects.toMatchObject({ code });
});
