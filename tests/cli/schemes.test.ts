import { schemes } from 'lattice-kem';
import { analyze } from 'lattice-kem/analysis';
import { expect, test } from 'vitest';
import { workspace } from './support.js';

test('schemes and analyze say what the library does', async () => {
  const { ok } = workspace();
  expect(JSON.parse((await ok('lk schemes --json')).stdout)).toMatchObject(schemes);
  expect((await ok('lk schemes')).stdout).toMatch(
    /^X-Wing +standard +1216 +1120 +pem der jwk age$/m,
  );
  expect(JSON.parse((await ok('lk analyze ml-kem-512 --json')).stdout)).toEqual(
    analyze('ML-KEM-512'),
  );
});

test('analyze marks a bound, and rounds each figure the safe way', async () => {
  // The figures are -44.79, and 119.10 and 118.84.
  const { stdout } = await workspace().ok('lk analyze JarJar');
  expect(stdout).toMatch(/^failure +≤ 2\^-44\.7 \(bound\)$/m);
  expect(stdout).toMatch(/^classical attack +2\^131\.0 .*primal 2\^131\.3, dual 2\^131\.0/m);
  expect(stdout).toMatch(/^parameters +reconciliation: n 512, q 12289, eta 24$/m);
});

test("analyze takes a set of one's own, or changes a named one", async () => {
  const { ok } = workspace();
  const own = await ok('lk analyze E8 --n 512 --q 1,601 --eta 7 --du 9 --dv 3');
  expect(own.stdout).toMatch(/^expected to fail +≈ .*\n[\s\S]*^cannot run +--eta must be 1 to 6/m);
  const changed = await ok('lk analyze Frodo-Challenge --noise "22,528, 15,616" --json');
  expect(JSON.parse(changed.stdout)).toEqual(
    analyze({ ...analyze('Frodo-Challenge').parameters, noise: [22528, 15616], sigma: undefined }),
  );
});

test('search prints sets that analyze takes', async () => {
  const { ok } = workspace();
  const { stdout } = await ok(
    'lk search e8 --quantum-bits 250 --failure-bits 100 --min-noise-width 8',
  );
  const [, failure, parameters] = stdout.match(/(≤ \S+) +(e8 .*)/);
  expect(Number(parameters.match(/--eta (\d+)/)[1])).toBeGreaterThanOrEqual(8);
  expect((await ok(`lk analyze ${parameters}`)).stdout).toContain(`${failure} (bound)`);
});

test.each([
  ['analyze ring --n 512 --q 3329 --eta-secret 2', 2, /--eta-error must be .* but is missing/],
  ['analyze ring --eta 2', 2, 'takes --n, --q, --eta-secret, --eta-error, --t, got "--eta"'],
  ['analyze ML-KEM-768 --q 7681', 2, 'cannot be changed'],
  ['search e8 --quantum-bits 128', 2, 'needs --failure-bits'],
  ['search e8 --quantum-bits many --failure-bits 1', 2, '--quantum-bits must be a number'],
  ['search e8 --quantum-bits 999 --failure-bits 1', 1, 'No set of kind e8'],
])('`%s` is refused in the words of the command', async (args, code, words) => {
  await workspace().fails(`lk ${args}`, code, words);
});
