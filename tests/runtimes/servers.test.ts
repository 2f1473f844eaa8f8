import { readdirSync } from 'node:fs';
import { build } from 'esbuild';
import { describe, expect, test } from 'vitest';
import { findTool, NEWEST_NODE } from '../../scripts/lib/toolchain.js';
import { fullReport, kemReport } from '../package/project.js';
import { have, testedBackends } from '../support/requirements.js';
import { projectWithTarball, startServer, tool } from './support.js';

const [fastest] = testedBackends();
const project = projectWithTarball();
const PROGRAMS = ['main.mjs', 'main.cjs'];
const threadsReport = (backend) => ({
  exitCodes: expect.any(Array),
  reports: Array(3).fill(kemReport(backend)),
});

const tlsRefusal = (runtime) => ({
  code: 'ERR_BACKEND_UNAVAILABLE',
  message: expect.stringContaining(`${runtime} does not use OpenSSL`),
});

test.each(PROGRAMS)(`Node ${process.versions.node} runs %s`, async (program) => {
  expect(await project.node(program)).toEqual(fullReport(fastest));
});

const newest = findTool(NEWEST_NODE);
const name = `Node ${NEWEST_NODE.version}`;
describe.skipIf(!have(`${name} (scripts/install-tools.ts installs it)`, newest))(name, () => {
  test.each(PROGRAMS)('runs %s', async (program) => {
    expect(await project.json(newest, [program])).toEqual(fullReport(fastest));
  });
});

describe('Bun', () => {
  const bun = (...args) =>
    project.json(tool('bun'), ['--no-install', ...args], { DO_NOT_TRACK: '1' });

  test.each(PROGRAMS)('runs %s', async (program) => {
    expect(await bun(program)).toEqual(fullReport(fastest));
  });

  test('runs WebAssembly under --no-addons', async () => {
    expect(await bun('--no-addons', 'main.mjs')).toEqual(fullReport('wasm-simd'));
  });

  test('runs in threads', async () => {
    expect(await bun('threads.mjs')).toEqual(threadsReport(fastest));
  });

  test('says why it has no TLS groups', async () => {
    expect(await bun('tls-groups.mjs')).toEqual(tlsRefusal('Bun'));
  });
});

describe('Deno', () => {
  const env = { DENO_NO_UPDATE_CHECK: '1', DENO_DIR: project.path('deno-cache') };
  const deno = (...args) => project.json(tool('deno'), ['run', ...args], env);

  test('runs WebAssembly with no permission', async () => {
    expect(await deno('main.mjs')).toEqual(fullReport('wasm-simd'));
  });

  test('never attempts what it would prompt for', async () => {
    expect(await deno('attempt.mjs', 'native-avx2')).toEqual({
      code: 'ERR_BACKEND_UNAVAILABLE',
      message: expect.stringMatching(/needs --allow-ffi and --allow-read|it is for Linux/),
    });
  });

  test.each(PROGRAMS)('runs %s on the addon when allowed', async (program) => {
    expect(await deno('--allow-ffi', '--allow-read', program)).toEqual(fullReport(fastest));
  });

  test('runs in threads', async () => {
    expect(await deno('--allow-ffi', '--allow-read', 'threads.mjs')).toEqual(
      threadsReport(fastest),
    );
  });

  test('says why it has no TLS groups, without asking for a permission', async () => {
    expect(await deno('tls-groups.mjs')).toEqual(tlsRefusal('Deno'));
  });
});

test('Jest with jsdom exchanges keys and handles key files', async () => {
  await project.run(tool('jest'), ['--env=jsdom', '--no-cache', '--no-watchman', 'jsdom.spec']);
  expect(JSON.parse(project.read('jest-report.json'))).toEqual(kemReport(fastest));
});

test.each([
  ['without', []],
  ['with', ['nodejs_compat']],
])('workerd runs the .wasm files %s Node compatibility', async (label, flags) => {
  // As Wrangler bundles: with esbuild, these conditions, and each .wasm file as a module.
  await build({
    absWorkingDir: project.folder,
    entryPoints: ['edge.mjs'],
    outdir: label,
    bundle: true,
    format: 'esm',
    conditions: ['workerd', 'worker', 'browser'],
    loader: { '.wasm': 'copy' },
  });
  const binaries = readdirSync(project.path(label)).filter((file) => file.endsWith('.wasm'));
  const modules = binaries.map((file) => `(name = "${file}", wasm = embed "${file}")`);
  project.write(
    `${label}/config.capnp`,
    `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (
      services = [(name = "main", worker = (
        modules = [(name = "edge.js", esModule = embed "edge.js"), ${modules.join(', ')}],
        compatibilityDate = "2025-09-15",
        compatibilityFlags = ${JSON.stringify(flags)},
      ))],
      sockets = [(name = "http", address = "127.0.0.1:0", http = (), service = "main")],
    );`,
  );
  const command = [tool('workerd'), 'serve', '--control-fd=1', `${label}/config.capnp`];
  const { url } = await startServer(project, command, /"port":(\d+)\D/);
  expect(await (await fetch(url)).json()).toEqual(fullReport('wasm-simd'));
});
