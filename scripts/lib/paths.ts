import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));

export function fromRoot(...parts: string[]): string {
  return join(root, ...parts);
}

/** The names of the entry points; `index` is the package itself. */
export const ENTRIES = readdirSync(fromRoot('src/entries')).map((file) => basename(file, '.ts'));
