// The installed package on the platforms that this machine can only emulate.
import { rmSync } from 'node:fs';
import { buildSync } from 'esbuild';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { fromRoot } from '../../scripts/lib/paths.js';
import { Project } from '../package/project.js';
import knownAnswers from '../support/known-answers.json';
import { testedBuilds } from '../support/requirements.js';
import { arm, windows } from './machines.js';

const project = new Project();
beforeAll(async () => {
  await project.installCheckout();
  const entryPoints = [fromRoot('tests/platforms/guest.ts')];
  const outfile = project.path('guest.mjs');
  buildSync({
    entryPoints,
    outfile,
    bundle: true,
    format: 'esm',
    platform: 'node',
    external: ['lattice-kem'],
    tsconfigRaw: {},
  });
});
afterAll(() => project.remove());

async function runGuest(machine, job) {
  project.write('job.json', JSON.stringify(job));
  rmSync(project.path('report.json'), { force: true });
  await machine(project, ['guest.mjs']);
  return JSON.parse(project.read('report.json'));
}

const CASES = [
  {
    title: 'the addon on arm64 with SHA3',
    machine: arm('neon_sha3'),
    expected: { platform: 'linux-arm64', backends: ['native-neon'], builds: ['neon_sha3', 'neon'] },
  },
  {
    title: 'the addon on arm64 without SHA3',
    machine: arm('neon'),
    expected: { platform: 'linux-arm64', backends: ['native-neon'], builds: ['neon'] },
  },
  ...testedBuilds().map((build) => ({
    title: `the addon on Windows with ${build}`,
    machine: windows(),
    build,
    expected: { platform: 'win32-x64', backends: ['native-avx2'] },
  })),
  {
    title: 'wasm-simd on Windows',
    machine: windows(),
    backend: 'wasm-simd',
    expected: { platform: 'win32-x64', backends: ['wasm-simd'] },
  },
  {
    title: 'wasm-simd on arm64 with SHA3',
    machine: arm('neon_sha3'),
    backend: 'wasm-simd',
    expected: { platform: 'linux-arm64', backends: ['wasm-simd'] },
  },
];

describe.each(CASES)('$title', ({ machine, build, backend, expected }) => {
  test('gives every known digest', async () => {
    const known = Object.entries(knownAnswers);
    const rounds = known.map(([name, [count]]) => [name, count]);
    const digests = Object.fromEntries(known.map(([name, [, digest]]) => [name, digest]));
    const report = await runGuest(machine, { build, backend, rounds });
    expect(report).toMatchObject({ ...expected, digests });
  });
});
