// Lets tests and benchmarks choose among the addon's builds. The package has no switch for this: it
// takes the first build that the addon exports, so the others are hidden from it as it loads.
// Importing this file makes the whole process use the build in `LATTICE_KEM_BUILD`, if that is set.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename } from 'node:path';
import { type BuildName, shippedPath } from './addon-targets.js';
import { fromRoot } from './paths.js';

const ADDON = shippedPath(`${process.platform}-${process.arch}`);
export const NATIVE_BACKEND = process.arch === 'arm64' ? 'native-neon' : 'native-avx2';
const { dlopen } = process;

function onlyBuild(name: string): typeof dlopen {
  return (module, path, ...flags) => {
    dlopen(module, path, ...flags);
    if (basename(path) !== basename(ADDON)) return;
    const loaded = module as { exports: Record<string, unknown> };
    if (!loaded.exports[name]) throw new Error(`this processor cannot run a build named ${name}`);
    loaded.exports = { [name]: loaded.exports[name] };
  };
}

if (process.env.LATTICE_KEM_BUILD) process.dlopen = onlyBuild(process.env.LATTICE_KEM_BUILD);

/** The builds that the package can choose from in this process, fastest first. */
export function runnableBuilds(): BuildName[] {
  const module = { exports: {} };
  if (existsSync(ADDON)) process.dlopen(module, ADDON);
  return Object.keys(module.exports) as BuildName[];
}

/** Any copy of the package that first loads its addon during `load` takes that one build. */
export async function withBuild(name: string, load: () => Promise<unknown>): Promise<void> {
  const before = process.dlopen;
  process.dlopen = onlyBuild(name);
  try {
    await load();
  } finally {
    process.dlopen = before;
  }
}

/**
 * Entry points of a separate copy of the package, whose addon runs one build. Its keys and errors
 * are of its own classes.
 */
export async function importOnBuild<Entries extends unknown[]>(
  name: BuildName,
  ...specifiers: string[]
): Promise<Entries> {
  const require = createRequire(import.meta.url);
  for (const path of Object.keys(require.cache)) {
    if (path.startsWith(fromRoot('dist'))) delete require.cache[path];
  }
  const entries = specifiers.map((specifier) => require(specifier)) as Entries;
  await withBuild(name, () =>
    require('lattice-kem').loadKem('ML-KEM-768', { backend: NATIVE_BACKEND }),
  );
  return entries;
}
