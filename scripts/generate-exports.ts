// Rewrites `exports` and `typesVersions` in package.json from the files in src/entries/.
import { readFileSync, writeFileSync } from 'node:fs';
import { DOORWAY, ENTRIES, fromRoot } from './lib/paths.js';

const declarations = (folder: string, name: string) => `./dist/${folder}/entries/${name}.d.ts`;

/** The first condition that a runtime or bundler knows wins. */
function conditions(name: string): object {
  return {
    types: { require: declarations('types-cjs', name), default: declarations('types', name) },
    workerd: `./dist/${DOORWAY}/workerd/${name}.js`,
    'edge-light': `./dist/${DOORWAY}/edge-light/${name}.js`,
    module: `./dist/${DOORWAY}/web/${name}.js`,
    require: `./dist/${DOORWAY}/node/${name}.cjs`,
    node: `./dist/${DOORWAY}/node/${name}.js`,
    default: `./dist/${DOORWAY}/web/${name}.js`,
  };
}

const path = fromRoot('package.json');
const manifest: Record<string, unknown> = JSON.parse(readFileSync(path, 'utf8'));
const subpaths = ENTRIES.filter((name) => name !== 'index');
manifest.typesVersions = {
  '*': Object.fromEntries(subpaths.map((name) => [name, [declarations('types-cjs', name)]])),
};
manifest.exports = {
  '.': conditions('index'),
  ...Object.fromEntries(subpaths.map((name) => [`./${name}`, conditions(name)])),
  './package.json': './package.json',
};
writeFileSync(path, `${JSON.stringify(manifest, null, 2)}\n`);
