import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { ENTRIES, fromRoot } from './paths.js';

// Paths here are relative to the repository's root, so that no build depends on where it runs.

/** The folder of an entry point's own kernels. */
function folderOf(name: string): string | undefined {
  return [`native/families/${name}`, `native/${name}`].find((path) => existsSync(fromRoot(path)));
}

/** Each entry with kernels of its own gets a pair of WebAssembly modules. native/tls is a binding. */
export const MODULES = ENTRIES.filter((name) => name !== 'tls' && folderOf(name));

export function moduleRoots(name: string): string[] {
  const folder = folderOf(name) as string;
  return readdirSync(fromRoot(folder))
    .filter((file) => file.endsWith('.c'))
    .map((file) => `${folder}/${file}`);
}

function includesOf(file: string): string[] {
  const text = readFileSync(fromRoot(file), 'utf8');
  return Array.from(text.matchAll(/^#include "(.+)"/gm), ([, name = '']) => {
    const sibling = posix.join(posix.dirname(file), name);
    return existsSync(fromRoot(sibling)) ? sibling : `native/${name}`;
  });
}

function reachable(roots: readonly string[], next: (file: string) => string[]): string[] {
  const files = new Set(roots);
  for (const file of files) for (const found of next(file)) files.add(found);
  return [...files].sort();
}

/** Files and every header that they include, directly or not. */
export function withHeaders(files: readonly string[]): string[] {
  return reachable(files, includesOf);
}

/** The .c files to link for `roots`. Including x.h brings in x.c, so there are no lists to keep. */
export function linkedSources(roots: readonly string[]): string[] {
  const next = (file: string): string[] => {
    const twin = file.replace(/\.h$/, '.c');
    return [...includesOf(file), ...(existsSync(fromRoot(twin)) ? [twin] : [])];
  };
  return reachable(roots, next).filter((file) => file.endsWith('.c'));
}

/** A hash of some settings, and of the files with their headers. */
export function fingerprint(settings: readonly string[], files: readonly string[]): string {
  const hash = createHash('sha256').update(JSON.stringify(settings));
  for (const file of withHeaders(files)) {
    hash.update(`\0${file}\0`).update(readFileSync(fromRoot(file)));
  }
  return hash.digest('hex');
}
