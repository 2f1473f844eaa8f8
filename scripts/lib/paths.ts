import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));

export function fromRoot(...parts: string[]): string {
  return join(root, ...parts);
}

/** The names of the entry points; `index` is the package itself. */
export const ENTRIES = readdirSync(fromRoot('src/entries')).map((file) => basename(file, '.ts'));

/**
 * The folder of dist/ that `exports` points into, whose files pass each entry on. Yarn 1 and
 * `--ignore-scripts` install from git without building. No code of ours can run then, and the one
 * thing that every runtime and bundler prints is the missing path, so the path holds the cure.
 */
export const DOORWAY = 'if-missing-install-the-tarball-from-npm-pack';
