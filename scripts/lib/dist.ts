// Builds dist/: JavaScript for each kind of runtime, the WebAssembly modules, and the declarations.
import { chmodSync, cpSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { transform } from 'esbuild';
import {
  base64Literal,
  bundleCommand,
  bundleUnits,
  NODE,
  TARGET,
  textLiteral,
} from './bundle-units.js';
import { declarations } from './declarations.js';
import { fromRoot } from './paths.js';

/** What src/backends/native.ts calls `SCRIPT_DIRECTORY`. Node has `import.meta.dirname` from 20.11. */
const DIRECTORY = {
  esm: 'import.meta.dirname ?? (import.meta.url?.startsWith("file:///") ? decodeURIComponent(import.meta.url.slice(7, import.meta.url.lastIndexOf("/"))) : undefined)',
  cjs: 'typeof __dirname === "string" ? __dirname : undefined',
};

function write(path: string, text: string): void {
  mkdirSync(fromRoot('dist', path, '..'), { recursive: true });
  writeFileSync(fromRoot('dist', path), text);
}

function withDirectory(code: string, format: keyof typeof DIRECTORY): string {
  if (!code.includes('SCRIPT_DIRECTORY')) return code;
  return `const SCRIPT_DIRECTORY = ${DIRECTORY[format]};\n${code}`;
}

/** `import()` becomes `require` too, because Jest's CommonJS sandbox refuses it. */
async function toCommonJs(code: string): Promise<string> {
  const renamed = code.replace(/((?:from |import\()"\.[^"]+)\.m?js"/g, '$1.cjs"');
  const result = await transform(withDirectory(renamed, 'cjs'), {
    format: 'cjs',
    target: TARGET,
    supported: { 'dynamic-import': false },
  });
  return `"use strict";\n${result.code}`;
}

function writeModules(): void {
  for (const file of readdirSync(fromRoot('wasm')).filter((name) =>
    /\.(simd|scalar)\.wasm$/.test(name),
  )) {
    const path = fromRoot('wasm', file);
    const stem = `wasm/${basename(file, '.wasm')}`;
    write(`${stem}.js`, `export default ${textLiteral(path)};\n`);
    write(`${stem}.mjs`, `export default ${base64Literal(path)};\n`);
    write(`${stem}.cjs`, `module.exports = ${base64Literal(path)};\n`);
    cpSync(path, fromRoot('dist/wasm', file));
  }
}

export async function buildDist(): Promise<void> {
  // All that can fail comes first, so that a failed build leaves the last good one.
  const [node, web, workerd, edge, types, command] = await Promise.all([
    bundleUnits(NODE),
    bundleUnits({ node: false, moduleExtension: '.js' }),
    bundleUnits({ node: false, moduleExtension: '.wasm' }),
    bundleUnits({ node: false, moduleExtension: '.wasm?module' }),
    declarations(),
    bundleCommand(),
  ]);
  rmSync(fromRoot('dist'), { recursive: true, force: true });
  writeModules();
  for (const [name, code] of node) {
    write(`node/${name}.js`, withDirectory(code, 'esm'));
    write(`node/${name}.cjs`, await toCommonJs(code));
  }
  write('node/cli.js', `#!/usr/bin/env node\n${command}`);
  chmodSync(fromRoot('dist/node/cli.js'), 0o755);
  for (const [folder, units] of Object.entries({ web, workerd, 'edge-light': edge })) {
    for (const [name, code] of units) write(`${folder}/${name}.js`, code);
  }
  for (const [path, text] of types) {
    write(`types/${path}`, text);
    write(`types-cjs/${path}`, text);
  }
  write('types-cjs/package.json', '{ "type": "commonjs" }\n');
}
