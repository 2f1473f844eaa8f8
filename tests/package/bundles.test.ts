import { basename } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { testedBackends } from '../support/requirements.js';
import { fullReport, Project } from './project.js';

const project = new Project();
beforeAll(() => project.installCheckout());
afterAll(() => project.remove());

/** Bundles with esbuild, which must have nothing to warn about. Returns each file's text by name. */
async function bundle(entry, options) {
  const { outputFiles, warnings } = await build({
    absWorkingDir: project.folder,
    entryPoints: [entry],
    outdir: 'out',
    outExtension: { '.js': options.format === 'cjs' ? '.cjs' : '.mjs' },
    bundle: true,
    write: false,
    ...options,
  });
  expect(warnings).toEqual([]);
  return new Map(outputFiles.map(({ path, text }) => [basename(path), text]));
}

function deploy(folder, files) {
  for (const [name, text] of files) project.write(`${folder}/${name}`, text);
}

describe('esbuild', () => {
  test.each(['main.mjs', 'main.cjs'])(
    'keeps the addon out of a browser build of %s',
    async (entry) => {
      const files = await bundle(entry, { platform: 'browser', format: 'esm', splitting: true });
      expect([...files.values()].join()).not.toMatch(/dlopen|prebuilds|import\.meta|__dirname/);
      deploy(`browser-${entry}`, files);
      expect(await project.node(`browser-${entry}/main.mjs`)).toEqual(fullReport('wasm-simd'));
    },
  );

  test.each([
    ['esm', 'main.mjs', undefined],
    ['cjs', 'main.cjs', undefined],
    // Naming any conditions drops `module`, so these bundle the code that looks for the addon.
    ['esm', 'main.mjs', []],
    ['cjs', 'main.cjs', []],
  ])(
    'bundles a server (%s, %s, conditions %j) that uses WebAssembly',
    async (format, output, conditions) => {
      deploy('server', await bundle('main.mjs', { platform: 'node', format, conditions }));
      expect(await project.node(`server/${output}`)).toEqual(fullReport('wasm-simd'));
    },
  );

  test('leaves a server its addon when the package is external', async () => {
    const options = { platform: 'node', format: 'esm', external: ['lattice-kem'] };
    deploy('external', await bundle('main.mjs', options));
    expect(await project.node('external/main.mjs')).toEqual(fullReport(testedBackends()[0]));
  });
});

const gzipped = (files) =>
  [...files].reduce((sum, [, text]) => sum + gzipSync(text, { level: 9 }).length, 0);

test.each([
  ['ml-kem', 'ML-KEM-768', 17_400, 36_000],
  ['hybrid', 'X-Wing', 28_100, 53_000],
  ['nist-hybrid', 'MLKEM768-P256', 30_000, 60_000],
  ['newhope', 'NewHope-1024-CCA', 30_000, 60_000],
  ['akcn', 'AKCN-E8-512-Q3329-CCA', 30_000, 60_000],
  ['frodo', 'FrodoKEM-640-AES', 30_000, 60_000],
])(
  'lattice-kem/%s gives a SIMD browser %s in %i gzipped bytes, or %i without splitting',
  async (family, name, budget, oneFileBudget) => {
    project.write('size.mjs', `export * from 'lattice-kem/${family}';`);
    const options = { format: 'esm', minify: true };
    const files = await bundle('size.mjs', { ...options, splitting: true });
    const fetched = [...files].filter(([file]) => !file.includes('.scalar-'));
    expect(files.size - fetched.length).toBe(1);
    const [bytes, oneFile] = [fetched, await bundle('size.mjs', options)].map(gzipped);
    if (process.env.SHOW_SIZES) console.log(`lattice-kem/${family}: ${bytes}, ${oneFile} bytes`);
    expect(bytes).toBeLessThanOrEqual(budget);
    expect(oneFile).toBeLessThanOrEqual(oneFileBudget);

    // The files that were counted are enough, and the one that was not is asked for only on need.
    deploy(family, fetched);
    const program = `import { loadKem } from './${family}/size.mjs';
      const scalar = await loadKem('${name}', { backend: 'wasm' }).catch((error) => error.message);
      console.log(JSON.stringify([(await loadKem('${name}')).backend, scalar]));`;
    expect(await project.node('--input-type=module', '--eval', program)).toEqual([
      'wasm-simd',
      expect.stringMatching(/failed to load.*every chunk/),
    ]);
  },
);
