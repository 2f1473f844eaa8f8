import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import knownAnswers from '../support/known-answers.json';
import { testedBuilds } from '../support/requirements.js';
import { windows, windowsNodePath } from './machines.js';
import { describeSetting, installedProject, runGuest } from './suite.js';
import { testTlsGroups } from './tls.js';

const project = installedProject();
const machine = windows();
const builds = testedBuilds();
const onAddon = (build) => ({ platform: 'win32-x64', backends: ['native-avx2'], build });
const onWasm = { platform: 'win32-x64', backends: ['wasm-simd'] };

for (const build of builds) {
  describeSetting(`the addon's ${build} build`, project, {
    machine,
    force: { build },
    ranOn: onAddon(build),
  });
}
describeSetting('wasm-simd', project, { machine, force: { backend: 'wasm-simd' }, ranOn: onWasm });
testTlsGroups(project, machine, 'win32-x64');

async function expectOneDigest(setting) {
  const name = 'ML-KEM-768';
  const [rounds, digest] = knownAnswers[name];
  expect(await runGuest(project, setting, 'digest', [{ name, rounds }])).toEqual([digest]);
}

test('the fastest build loads in a host that is not named node.exe', async () => {
  copyFileSync(await windowsNodePath(), project.path('host.exe'));
  await expectOneDigest({ machine: windows(project.path('host.exe')), ranOn: onAddon(builds[0]) });
});

test('WebAssembly takes over from an addon with one bit flipped', async () => {
  const path = project.path('node_modules/lattice-kem/prebuilds/win32-x64/lattice-kem.node');
  const intact = readFileSync(path);
  onTestFinished(() => writeFileSync(path, intact));
  writeFileSync(path, intact.with(20_000, intact[20_000] ^ 1));
  await expectOneDigest({ machine, ranOn: onWasm });
});
