// Builds dist/: JavaScript for each kind of runtime, and the type declarations.
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { build, type Plugin, transform } from 'esbuild';
import { fromRoot, isMain } from './lib/paths.js';
import { run } from './lib/process.js';

const TARGET = 'es2022';

/** Points each .wasm import at a script in dist/wasm/, which all the builds share. */
const embeddedWasm: Plugin = {
  name: 'embedded-wasm',
  setup(plugin) {
    plugin.onResolve({ filter: /\.wasm$/ }, ({ path }) => ({
      path: `../wasm/${basename(path, '.wasm')}.js`,
      external: true,
    }));
  },
};

const withoutAddon: Plugin = {
  name: 'without-addon',
  setup(plugin) {
    plugin.onResolve({ filter: /\/native\.js$/ }, () => ({
      path: fromRoot('src/backends/native-absent.ts'),
    }));
  },
};

function write(path: string, text: string): void {
  mkdirSync(fromRoot(path, '..'), { recursive: true });
  writeFileSync(fromRoot(path), text);
}

/** Bundles every entry at once, so that they share chunks and with them one set of kernels. */
async function bundle(plugins: Plugin[]): Promise<Map<string, string>> {
  const { outputFiles } = await build({
    absWorkingDir: fromRoot(),
    entryPoints: ['src/entries/*.ts'],
    outdir: 'dist',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'neutral',
    target: TARGET,
    plugins: [embeddedWasm, ...plugins],
    write: false,
  });
  return new Map(outputFiles.map((file) => [basename(file.path), file.text]));
}

async function toEsm(code: string): Promise<string> {
  const directory = `const SCRIPT_DIRECTORY = import.meta.dirname ?? (import.meta.url?.startsWith("file:") ? decodeURIComponent(import.meta.url.slice(7, import.meta.url.lastIndexOf("/"))) : undefined);\n`;
  return code.includes('SCRIPT_DIRECTORY') ? directory + code : code;
}

/** Converts chunk by chunk, because esbuild can split only ES modules. */
async function toCommonJs(code: string): Promise<string> {
  const directory = `const SCRIPT_DIRECTORY = typeof __dirname === "string" ? __dirname : undefined;\n`;
  const renamed = code.replace(/("\.\.?\/[^"]+)\.js"/g, '$1.cjs"');
  const result = await transform(
    code.includes('SCRIPT_DIRECTORY') ? directory + renamed : renamed,
    {
      format: 'cjs',
      target: TARGET,
      supported: { 'dynamic-import': false },
    },
  );
  return result.code;
}

function embedModules(): void {
  for (const file of readdirSync(fromRoot('wasm')).filter((name) => name.endsWith('.wasm'))) {
    const text = JSON.stringify(readFileSync(fromRoot('wasm', file), 'base64'));
    const stem = `dist/wasm/${basename(file, '.wasm')}`;
    write(`${stem}.js`, `export default ${text};\n`);
    write(`${stem}.cjs`, `module.exports = ${text};\n`);
  }
}

async function declareTypes(): Promise<void> {
  await run(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.build.json']);
  cpSync(fromRoot('dist/types'), fromRoot('dist/types-cjs'), { recursive: true });
  write('dist/types-cjs/package.json', '{ "type": "commonjs" }\n');
}

export async function buildDist(): Promise<void> {
  rmSync(fromRoot('dist'), { recursive: true, force: true });
  embedModules();
  for (const [name, code] of await bundle([])) {
    write(`dist/node/${name}`, await toEsm(code));
    write(`dist/node/${name.replace(/\.js$/, '.cjs')}`, await toCommonJs(code));
  }
  for (const [name, code] of await bundle([withoutAddon])) write(`dist/web/${name}`, code);
  await declareTypes();
}

if (isMain(import.meta.url)) await buildDist();
