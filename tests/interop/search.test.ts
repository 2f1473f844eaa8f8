// The searches that take too long for `npm test`.
import { readFileSync } from 'node:fs';
import { analyze } from 'lattice-kem/analysis';
import { expect, test } from 'vitest';
import { fromRoot } from '../../scripts/lib/paths.js';
import { binomialAttacks, cheaperAttack } from '../../src/analysis/core-svp.js';
import { customSizes } from '../../src/analysis/custom.js';
import { decoderBound } from '../../src/analysis/e8-decoder.js';
import { isKind } from '../../src/analysis/fields.js';
import { memoized, range } from '../../src/analysis/numeric.js';
import { repetitionTail } from '../../src/analysis/repetition.js';
import { allGroups } from '../../src/families/catalog.js';
import { brokenLimit, ETAS } from '../../src/families/limits.js';
import { admittedRings } from '../research/admitted.js';
import { bytesOf, checkedSearch, expectNoLargerThan } from '../research/goals.js';

const papers = allGroups()
  .flatMap(({ sets }) => sets)
  .filter(({ lattice }) => isKind(lattice.kind))
  .map(({ lattice, schemes: [{ name }] }) => [lattice.kind, name]);

const guideRows = readFileSync(fromRoot('docs/guides/workbench.md'), 'utf8')
  .split('\n')
  .filter((line) => line.includes('`n: '));

// Each search takes seconds, so these are the guide's, and a sixth of the rest.
const searched = papers.filter(
  ([, name], index) => index % 6 === 0 || guideRows.some((row) => row.includes(`\`${name}\``)),
);

test.each(searched)('a search of kind %s matches %s, as the guide says', async (kind, name) => {
  const {
    parameters: { kind: _, ...fields },
    analysis,
  } = await expectNoLargerThan(kind, name);
  const text = JSON.stringify(fields).replace(/["{}]/g, '').replace(/[:,]/g, '$& ');
  for (const row of guideRows.filter((line) => line.includes(`\`${name}\``))) {
    expect(row).toBe(
      `| \`${name}\` | ${bytesOf(analyze(name))} | \`${text}\` | ${bytesOf(analysis)} |`,
    );
  }
});

test('the guide lists one of those searches for each kind', () => {
  const listed = papers.filter(([, name]) => guideRows.some((row) => row.includes(`\`${name}\``)));
  expect(new Set(listed.map(([kind]) => kind)).size).toBe(4);
  expect(listed).toHaveLength(guideRows.length);
});

test.each(['ring', 'e8'])('pruning loses no smaller set of kind %s', async (kind) => {
  const goal = { kind, minQuantumBits: 52, maxLog2Failure: -60 };
  const [best] = await checkedSearch(goal);
  const bits = range(1, 13);
  const choices =
    kind === 'ring'
      ? ETAS.flatMap((etaError) =>
          ETAS.filter((eta) => eta <= etaError).flatMap((etaSecret) =>
            bits.map((dv) => ({ etaSecret, etaError, t: 2 ** dv })),
          ),
        )
      : ETAS.flatMap((eta) => bits.flatMap((du) => bits.map((dv) => ({ eta, du, dv }))));
  const smaller = admittedRings
    .flatMap((ring) => choices.map((choice) => ({ kind, ...ring, ...choice })))
    .filter(
      (set) => !brokenLimit(set) && bytesOf({ sizes: customSizes(set) }) < bytesOf(best.analysis),
    );
  expect(smaller.length).toBeGreaterThan(1000);
  // Thousands of sets share a ring and a noise, which alone decide the attack.
  const attackOn = memoized((key) => cheaperAttack(binomialAttacks(...JSON.parse(key)), 'quantum'));
  const quantumBits = ({ n, q, eta, etaSecret = eta, etaError = eta }) =>
    attackOn(JSON.stringify([n, q, etaSecret, etaError]));
  const meetsGoal = (set) =>
    quantumBits(set) >= goal.minQuantumBits &&
    (kind === 'ring' ? repetitionTail(set).convolution.log2 : decoderBound(set)) <=
      goal.maxLog2Failure;
  expect(meetsGoal(best.parameters)).toBe(true);
  expect(smaller.filter(meetsGoal)).toEqual([]);
});
