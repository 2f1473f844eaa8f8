// The last release, built from this repository's history. Tests hold the working tree against it,
// and the benchmarks take it as a peer.
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { fromRoot } from './paths.js';
import { run } from './process.js';

export const RELEASED_COMMIT = 'e4767d6';

async function build(folder: string): Promise<string> {
  if (existsSync(folder)) return folder;
  mkdirSync(fromRoot('build'), { recursive: true });
  const draft = mkdtempSync(`${folder}-`);
  try {
    const archive = join(draft, 'source.tar');
    await run('git', ['archive', '--output', archive, RELEASED_COMMIT]);
    await run('tar', ['-xf', archive, '-C', draft]);
    symlinkSync(fromRoot('node_modules'), join(draft, 'node_modules'), 'junction');
    await run(process.execPath, ['--import', 'tsx', join(draft, 'scripts/build.ts')]);
    // Another process may have been quicker.
    if (!existsSync(folder)) renameSync(draft, folder);
    return folder;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

let built: Promise<string> | undefined;

/** The folder of the released package, which is built on first use and kept in build/. */
export function releasedPackage(): Promise<string> {
  built ??= build(fromRoot('build', `released-${RELEASED_COMMIT}`));
  return built;
}

/** Imports one of the release's entry points as Node would; `index` is the package itself. */
export async function importReleased<Entry>(name: string): Promise<Entry> {
  return import(pathToFileURL(join(await releasedPackage(), `dist/node/${name}.js`)).href);
}
