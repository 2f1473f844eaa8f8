// Runs once before the matrix: installs its tools, and packs a copy of the working tree.
import { cpSync, existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TestProject } from 'vitest/node';
import { fromRoot } from '../../scripts/lib/paths.js';
import { run } from '../../scripts/lib/process.js';

async function installTools(): Promise<void> {
  const lock = readFileSync(fromRoot('tests/runtimes/package-lock.json'), 'utf8');
  const stamp = fromRoot('tests/runtimes/node_modules/.installed-lock');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === lock) return;
  console.error('Installing about 1 GB of runtimes and bundlers into tests/runtimes/node_modules');
  await run('npm', [
    'ci',
    '--prefix',
    'tests/runtimes',
    '--prefer-offline',
    '--no-audit',
    '--no-fund',
  ]);
  writeFileSync(stamp, lock);
}

/** Commits the working tree, unsaved work included, to a new repository. */
async function snapshot(repository: string): Promise<void> {
  const listing = await run('git', [
    'ls-files',
    '-z',
    '--cached',
    '--others',
    '--exclude-standard',
  ]);
  for (const file of listing.split('\0')) {
    if (file && existsSync(fromRoot(file))) cpSync(fromRoot(file), join(repository, file));
  }
  const settings = ['user.name=test', 'user.email=test@example.invalid', 'commit.gpgsign=false'];
  const git = ['-C', repository, ...settings.flatMap((setting) => ['-c', setting])];
  await run('git', [...git, 'init', '-q']);
  await run('git', [...git, 'add', '.']);
  await run('git', [...git, 'commit', '-qm', 'The tree under test']);
}

/** A real `npm pack`, from a tree with nothing built but cached object files. */
async function pack(repository: string, destination: string): Promise<string> {
  symlinkSync(fromRoot('node_modules'), join(repository, 'node_modules'), 'junction');
  const objects = fromRoot('build/objects');
  if (existsSync(objects)) cpSync(objects, join(repository, 'build/objects'), { recursive: true });
  const args = [
    'pack',
    repository,
    '--json',
    '--loglevel=notice',
    '--pack-destination',
    destination,
  ];
  const [{ filename }] = JSON.parse(await run('npm', args));
  return join(destination, filename);
}

export default async function setup({ provide }: TestProject): Promise<() => void> {
  const folder = await mkdtemp(join(tmpdir(), 'lattice-kem-runtimes-'));
  const repository = join(folder, 'repository');
  const [tarball] = await Promise.all([
    snapshot(repository).then(() => pack(repository, folder)),
    installTools(),
  ]);
  provide('repository', repository);
  provide('tarball', tarball);
  return () => rmSync(folder, { recursive: true, force: true });
}
