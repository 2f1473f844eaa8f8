// The committed binaries: stamps tie them to their sources, and a rebuild must give the same bytes.
import { createHash } from 'node:crypto';
import { chmodSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { fingerprint } from './c-sources.js';
import { fromRoot } from './paths.js';
import { EMSCRIPTEN } from './toolchain.js';

/** Files in one folder that are built together, and share the stamp `<name>.stamp`. */
export interface Artifact {
  readonly folder: string;
  readonly name: string;
  readonly files: readonly string[];
  /** All that decides the bytes, besides the pinned compiler and the sources with their headers. */
  readonly settings: readonly string[];
  readonly sources: readonly string[];
  build(folder: string): Promise<void>;
}

function stampPath({ folder, name }: Artifact): string {
  return fromRoot(folder, `${name}.stamp`);
}

function pathsOf({ folder, files }: Artifact): string[] {
  return files.map((file) => fromRoot(folder, file));
}

function stamp(artifact: Artifact): string {
  const settings = [EMSCRIPTEN.version, ...artifact.settings];
  const hash = createHash('sha256').update(fingerprint(settings, artifact.sources));
  for (const path of pathsOf(artifact)) hash.update(readFileSync(path));
  return `${hash.digest('hex')}\n`;
}

export function isUpToDate(artifact: Artifact): boolean {
  const exists = [stampPath(artifact), ...pathsOf(artifact)].every(existsSync);
  return exists && readFileSync(stampPath(artifact), 'utf8') === stamp(artifact);
}

async function update(artifact: Artifact): Promise<void> {
  if (isUpToDate(artifact)) return;
  await artifact.build(artifact.folder);
  for (const path of pathsOf(artifact)) chmodSync(path, 0o644);
  writeFileSync(stampPath(artifact), stamp(artifact));
  console.error(`Rebuilt ${artifact.files.join(' and ')} in ${artifact.folder}/`);
}

async function check({ folder, files, build }: Artifact): Promise<void> {
  await build(`build/${folder}`);
  for (const path of files.map((file) => `${folder}/${file}`)) {
    const same = readFileSync(fromRoot('build', path)).equals(readFileSync(fromRoot(path)));
    console.log(`${path}: ${same ? 'reproduced' : 'DIFFERS from a rebuild'}`);
    if (!same) process.exitCode = 1;
  }
}

/**
 * The command line `[--check] [name...]`. It rebuilds the artifacts whose sources changed. With
 * --check, it rebuilds all of them aside, and fails unless they equal the committed bytes.
 */
export async function runBuildCommand(artifacts: readonly Artifact[]): Promise<void> {
  const names = process.argv.slice(2).filter((word) => word !== '--check');
  const known = artifacts.map(({ name }) => name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown) throw new Error(`Expected --check or any of ${known.join(', ')}, got ${unknown}`);
  for (const artifact of artifacts) {
    if (names.length && !names.includes(artifact.name)) continue;
    await (process.argv.includes('--check') ? check : update)(artifact);
  }
}
