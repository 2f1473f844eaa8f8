import { analyze } from 'lattice-kem/analysis';
import { loadCustomKem, searchParameters } from 'lattice-kem/research';
import { expect } from 'vitest';

export const bytesOf = ({ sizes }) => sizes.publicKey + sizes.ciphertext;

/** Searches, and checks that every result runs, meets the goal and stands in order. */
export async function checkedSearch(goal) {
  const found = await searchParameters(goal);
  for (const { parameters, analysis } of found) {
    expect(analysis.quantumBits).toBeGreaterThanOrEqual(goal.minQuantumBits);
    expect(analysis.log2Failure).toBeLessThanOrEqual(goal.maxLog2Failure);
    expect((await loadCustomKem(parameters, { allowInsecure: true })).name).toContain(goal.kind);
  }
  const sizes = found.map(({ analysis }) => bytesOf(analysis));
  expect(sizes).toEqual([...sizes].sort((a, b) => a - b));
  return found;
}

/** Gives the best set for a named scheme's own figures. */
export async function expectNoLargerThan(kind, name) {
  const paper = analyze(name);
  const [best] = await checkedSearch({
    kind,
    minQuantumBits: paper.quantumBits,
    maxLog2Failure: paper.log2Failure,
  });
  expect(analyze(best.parameters)).toEqual(best.analysis);
  expect(bytesOf(best.analysis)).toBeLessThanOrEqual(bytesOf(paper));
  return best;
}
