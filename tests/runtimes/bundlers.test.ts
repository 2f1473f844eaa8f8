import { readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { describe, expect, test } from 'vitest';
import { fullReport } from '../package/project.js';
import { haveChromium } from '../support/chromium.js';
import { outputInChromium, projectWithTarball, serveFolder, startServer, tool } from './support.js';

const project = projectWithTarball();
const report = fullReport('wasm-simd');
const bothReports = { page: report, worker: report };

/** Checks that a built site has no trace of Node, and runs it. */
async function expectWorkingSite(folder) {
  const files = readdirSync(project.path(folder), { recursive: true });
  const scripts = files.filter((file) => /\.m?js$/.test(file));
  const code = scripts.map((file) => project.read(`${folder}/${file}`)).join();
  expect(code).toContain('ML-KEM');
  expect(code).not.toMatch(/dlopen|prebuilds|browser-external|(require\(|from ?)["']node:/);
  if (!haveChromium) return;
  const { url } = await serveFolder(project.path(folder));
  expect(await outputInChromium(url)).toEqual(bothReports);
}

test('esbuild builds a site', async () => {
  const { warnings } = await build({
    absWorkingDir: project.folder,
    entryPoints: ['page.mjs', 'worker.mjs', 'index.html'],
    loader: { '.html': 'copy' },
    outdir: 'esbuild',
    outExtension: { '.js': '.mjs' },
    bundle: true,
    splitting: true,
    minify: true,
    format: 'esm',
  });
  expect(warnings).toEqual([]);
  await expectWorkingSite('esbuild');
});

describe('Vite', () => {
  test('builds a site', async () => {
    const { stdout, stderr } = await project.run(tool('vite'), ['build', '--logLevel', 'warn']);
    expect(stdout + stderr).toBe('');
    await expectWorkingSite('dist');
  });

  test.runIf(haveChromium)('serves it in development', async () => {
    const command = [tool('vite'), '--host', '127.0.0.1', '--port', '0'];
    const server = await startServer(project, command, /127\.0\.0\.1:(\d+)\//);
    expect(await outputInChromium(server.url)).toEqual(bothReports);
    expect(server.output()).not.toMatch(/warn|error|externalized/i);
  });
});

describe('webpack', () => {
  const webpack = promisify(createRequire(import.meta.url)('webpack'));

  async function bundle(config) {
    const stats = await webpack({ mode: 'production', context: project.folder, ...config });
    expect(stats.toString('errors-warnings')).toBe('webpack compiled successfully');
  }

  test('builds a site', async () => {
    // This page imports nearly every entry at once, which passes webpack's usual limit of 244 KiB.
    const performance = { maxAssetSize: 480_000, maxEntrypointSize: 480_000 };
    await bundle({ entry: './page.mjs', output: { path: project.path('webpack') }, performance });
    project.write('webpack/index.html', project.read('index.html').replace('page.mjs', 'main.js'));
    await expectWorkingSite('webpack');
  });

  test('bundles a server that uses WebAssembly', async () => {
    await bundle({ entry: './main.cjs', target: 'node', output: { path: project.path('server') } });
    expect(await project.node('server/main.js')).toEqual(report);
  });
});
