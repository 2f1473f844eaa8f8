import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { addonPath, TARGET_NAMES } from '../../scripts/lib/addon-targets.js';
import { ENTRIES, fromRoot } from '../../scripts/lib/paths.js';
import { findOnPath } from '../../scripts/lib/process.js';
import { have, testedBackends } from '../support/requirements.js';
import { compileConsumer, fullReport, kemReport, Project, SPECIFIERS } from './project.js';

const addonFor = (target) => `prebuilds/${target}/lattice-kem.node`;
const ADDON = addonFor(`${process.platform}-${process.arch}`);
const [fastest] = testedBackends();
const haveAddon = fastest.startsWith('native');
const works = (backend) => ({ backend, agreed: true });
const unavailable = (pattern) => ({
  code: 'ERR_BACKEND_UNAVAILABLE',
  message: expect.stringMatching(pattern),
});

const project = new Project();
let installed;
beforeAll(async () => {
  installed = await project.installCheckout();
});
afterAll(() => project.remove());

const isX64 = fastest === 'native-avx2';
const qemu = isX64 && findOnPath('qemu-x86_64');
const testEmulated = test.skipIf(!isX64 || !have('qemu-user', qemu));
const emulate = (processor, script) =>
  project.json(qemu, ['-cpu', `${processor},-x2apic,-tsc-deadline`, process.execPath, script]);

describe('the tarball', () => {
  test('holds the build and the manual, and nothing else', () => {
    const expected =
      /^(dist\/|prebuilds\/|docs\/|(README|SECURITY|CHANGELOG)\.md$|LICENSE$|package\.json$)/;
    expect(installed.files.filter((path) => !expected.test(path))).toEqual([]);
  });

  test.each(TARGET_NAMES)('holds the committed addon for %s', (target) => {
    const shipped = readFileSync(project.path('node_modules/lattice-kem', addonFor(target)));
    expect(shipped.equals(readFileSync(addonPath(target)))).toBe(true);
  });

  test('holds every file that package.json names, for every entry point', () => {
    const text = project.read('node_modules/lattice-kem/package.json');
    const { exports } = JSON.parse(text);
    const patterns = [...JSON.stringify(exports).matchAll(/"\.\/(dist\/[^"]+)"/g)];
    const named = patterns.flatMap(([, path]) => ENTRIES.map((name) => path.replace('*', name)));
    expect(installed.files).toEqual(expect.arrayContaining(named));
    // The pattern would also match the files that entries share, unless they are hidden by name.
    const reachable = installed.files
      .flatMap((path) => path.match(/^dist\/node\/(.+)\.js$/)?.[1] ?? [])
      .filter((name) => exports[`./${name}`] !== null);
    expect(reachable.sort()).toEqual([...ENTRIES].sort());
  });

  test('installs with no script, dependency or warning', () => {
    const { scripts } = JSON.parse(project.read('node_modules/lattice-kem/package.json'));
    const runOnInstall = ['preinstall', 'install', 'postinstall', 'prepare'];
    expect(runOnInstall.filter((name) => name in scripts)).toEqual([]);
    expect(installed.output.trim()).toMatch(/^added 1 package in \w+$/);
  });

  test.each(['main.mjs', 'main.cjs'])('runs %s on the fastest backend', async (program) => {
    expect(await project.node(program)).toEqual(fullReport(fastest));
  });

  test('works in threads, beside and after ones terminated mid-call', async () => {
    expect(await project.node('threads.mjs')).toEqual({
      exitCodes: [1, 1, 1],
      reports: Array(3).fill(kemReport(fastest)),
    });
  });

  test('changes no global, adds no listener and loads no addon on import', async () => {
    project.write('rude.cjs', 'globalThis.planted = 1; process.on("exit", () => {});');
    const changes = await project.node('footprint.mjs', ...SPECIFIERS);
    expect(changes).toEqual([]);
    expect(await project.node('footprint.mjs', './rude.cjs')).toEqual(
      expect.arrayContaining(['globalThis planted', 'listeners exit']),
    );
  });

  test('has declarations that need neither the DOM, Node nor a recent lib', async () => {
    const compiler = fromRoot('node_modules/typescript/bin/tsc');
    const options = { module: 'node16', lib: ['es2020'] };
    expect(await compileConsumer(project, compiler, options)).toBe('');
  });
});

describe.skipIf(!haveAddon)('WebAssembly takes over silently', () => {
  const path = project.path('node_modules/lattice-kem', ADDON);
  const intact = () => readFileSync(fromRoot(ADDON));
  afterEach(() => writeFileSync(path, intact()));

  test('from a missing addon, unless the addon is named', async () => {
    rmSync(path);
    expect(await project.node('attempt.mjs')).toEqual(works('wasm-simd'));
    expect(await project.node('attempt.mjs', fastest)).toEqual(
      unavailable(/lattice-kem\.node.*Name no backend/),
    );
  });

  test.skipIf(!process.getBuiltinModule).each([
    ['is empty', () => ''],
    ['is cut short', (bytes) => bytes.subarray(0, 8192)],
    ['has a block of zeros', (bytes) => bytes.fill(0, 8192, 12288)],
    ['has one bit flipped', (bytes) => bytes.fill(bytes[20_000] ^ 128, 20_000, 20_001)],
  ])('from an addon that %s', async (_, damage) => {
    writeFileSync(path, damage(intact()));
    expect(await project.node('attempt.mjs')).toEqual(works('wasm-simd'));
  });

  test.skipIf(!process.getBuiltinModule)('from an addon whose hash is cut short', async () => {
    const hash = readFileSync(`${path}.sha256`);
    onTestFinished(() => writeFileSync(`${path}.sha256`, hash));
    writeFileSync(`${path}.sha256`, hash.subarray(0, 63));
    expect(await project.node('attempt.mjs')).toEqual(works('wasm-simd'));
    expect(await project.node('attempt.mjs', fastest)).toEqual(unavailable(/damaged; reinstall/));
  });

  test.skipIf(!process.getBuiltinModule)('on a platform that has no addon', async () => {
    project.write('mac.cjs', "Object.defineProperty(process, 'platform', { value: 'darwin' });");
    const attempt = ['--require', './mac.cjs', 'attempt.mjs'];
    expect(await project.node(...attempt)).toEqual(works('wasm-simd'));
    expect(await project.node(...attempt, fastest)).toEqual(unavailable(/none .* for darwin on/));
  });

  test('under --no-addons', async () => {
    expect(await project.node('--no-addons', 'attempt.mjs')).toEqual(works('wasm-simd'));
  });

  test('under the permission model, until it allows addons', async () => {
    const stable = process.allowedNodeEnvironmentFlags.has('--permission');
    const model = stable ? '--permission' : '--experimental-permission';
    const flags = [model, '--allow-fs-read=*', '--no-warnings'];
    expect(await project.node(...flags, 'attempt.mjs')).toEqual(works('wasm-simd'));
    if (!process.allowedNodeEnvironmentFlags.has('--allow-addons')) return;
    expect(await project.node(...flags, '--allow-addons', 'attempt.mjs')).toEqual(works(fastest));
  });

  testEmulated('on a processor without AVX2', async () => {
    expect(await emulate('SandyBridge', 'attempt.mjs')).toEqual(works('wasm-simd'));
  });
});

testEmulated('the addon gives the same secrets with neither VAES nor AVX-512', async () => {
  const script = 'optional-instructions.mjs';
  const reports = await emulate('Haswell-noTSX,-pcid,-invpcid', script);
  expect(new Set(reports.map(({ backend }) => backend))).toEqual(new Set(['native-avx2']));
  expect(reports).toEqual(await project.node(script));
});

describe('a runtime', () => {
  // Without SSE4.1, V8 really has no SIMD.
  const noSimd = ['--no-addons', '--no-enable-sse4-1', 'attempt.mjs'];
  test.runIf(process.arch === 'x64')('without SIMD gets the scalar module', async () => {
    expect(await project.node(...noSimd)).toEqual(works('wasm'));
    expect(await project.node(...noSimd, 'wasm-simd')).toEqual(unavailable(/no WebAssembly SIMD/));
  });

  // V8 miscompiles some SIMD without AVX. Once it no longer does, either backend is right.
  test.runIf(process.arch === 'x64')('without AVX still gives the right bytes', async () => {
    expect(await project.node('--no-addons', '--no-enable-avx', 'main.mjs')).toEqual(
      fullReport(expect.stringMatching(/^wasm(-simd)?$/)),
    );
  });

  test('that compiles only small modules synchronously still gets SIMD', async () => {
    project.write(
      'limit.cjs',
      `WebAssembly.Module = class extends WebAssembly.Module {
        constructor(bytes) {
          if (bytes.length > 4096) throw new RangeError('disallowed on the main thread');
          super(bytes);
        }
      };`,
    );
    const flags = ['--no-addons', '--require', './limit.cjs'];
    expect(await project.node(...flags, 'attempt.mjs')).toEqual(works('wasm-simd'));
  });

  test('without WebAssembly gets the cause and what to do', async () => {
    const { stdout } = await project.run(process.execPath, [
      '--no-addons',
      '--jitless',
      'attempt.mjs',
    ]);
    expect(JSON.parse(stdout)).toEqual(unavailable(/no WebAssembly\. Turn off.*--jitless/));
  });

  const snapshot = ['--no-warnings', '--snapshot-blob', 'snapshot.blob'];

  // Node can build a snapshot of files that it required, but cannot restore it.
  test.runIf(haveAddon)('that builds a snapshot refuses the addon, and lives', async () => {
    const prelude = "require = require('node:module').createRequire(__filename);";
    project.write('builder.cjs', `${prelude}\n${project.read('snapshot.cjs')}`);
    expect(await project.node(...snapshot, '--build-snapshot', 'builder.cjs', fastest)).toEqual([
      unavailable(/no WebAssembly/),
      unavailable(/once the snapshot is restored/),
    ]);
  });

  test('restored from the snapshot of a bundle loads what its builder could not', async () => {
    const [entry, outfile] = [project.path('snapshot.cjs'), project.path('builder.cjs')];
    await build({ entryPoints: [entry], outfile, bundle: true, platform: 'node' });
    expect(await project.node(...snapshot, '--build-snapshot', outfile, 'wasm')).toEqual(
      Array(2).fill(unavailable(/no WebAssembly/)),
    );
    expect(await project.node(...snapshot, 'wasm')).toEqual([works('wasm-simd'), works('wasm')]);
  });

  test('without a secure random source gets the cause and what to do', async () => {
    project.write('no-crypto.cjs', 'delete globalThis.crypto;');
    expect(await project.node('--require', './no-crypto.cjs', 'attempt.mjs')).toEqual({
      code: 'ERR_RANDOM_UNAVAILABLE',
      message: expect.stringMatching(/getRandomValues is missing.*Use a runtime/),
    });
  });
});
