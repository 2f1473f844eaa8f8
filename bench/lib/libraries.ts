// Installs the packages under test. A process keeps the first build of the addon that a copy of the
// package loads, so each build gets a copy of its own.
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { NATIVE_BACKEND, runnableBuilds, withBuild } from '../../scripts/lib/addon-builds.js';
import { fromRoot } from '../../scripts/lib/paths.js';
import { run } from '../../scripts/lib/process.js';
import { BACKENDS } from '../../src/base/types.js';
import { type Build, type Library, loadOn } from './subject.js';

/** The copy that is installed in a library's `folder`, which another process can open too. */
export async function libraryIn(folder: string): Promise<Library> {
  return { folder, import: (await import(pathToFileURL(join(folder, 'import.mjs')).href)).default };
}

/** `tarball` is what `npm pack` makes. Without one, the copy is of this working tree's build. */
async function install(folder: string, tarball?: string): Promise<Library> {
  const home = join(folder, 'node_modules/lattice-kem');
  mkdirSync(home, { recursive: true });
  if (tarball) await run('tar', ['-xf', resolve(tarball), '-C', home, '--strip-components=1']);
  else {
    for (const part of ['package.json', 'dist', 'prebuilds']) {
      cpSync(fromRoot(part), join(home, part), { recursive: true });
    }
  }
  writeFileSync(join(folder, 'import.mjs'), 'export default (specifier) => import(specifier);\n');
  return libraryIn(folder);
}

/** Every build of the addon that the processor runs, and then the WebAssembly backends. */
export function candidates(inNode: boolean): Pick<Build, 'name' | 'backend'>[] {
  const native = inNode ? runnableBuilds() : [];
  return [
    ...native.map((name) => ({ name, backend: NATIVE_BACKEND })),
    ...BACKENDS.filter((name) => name.startsWith('wasm')).map((name) => ({ name, backend: name })),
  ] as Pick<Build, 'name' | 'backend'>[];
}

export async function installBuild(
  folder: string,
  candidate: Pick<Build, 'name' | 'backend'>,
  against: string | undefined,
): Promise<Build> {
  const ours = await install(join(folder, candidate.name, 'ours'));
  const other = against ? await install(join(folder, candidate.name, 'other'), against) : undefined;
  const build = { ...candidate, ours, other };
  if (candidate.backend === NATIVE_BACKEND) {
    for (const library of other ? [ours, other] : [ours]) {
      await withBuild(candidate.name, () => loadOn(build, 'ML-KEM-768', library));
    }
  }
  return build;
}
