import { execFile, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { root } from './paths.js';

const execute = promisify(execFile);

export function findOnPath(program: string): string | undefined {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, program))
    .find((path) => existsSync(path));
}

/** What `program --version` prints, or nothing if it cannot run. */
export function versionText(program: string, env?: NodeJS.ProcessEnv): string {
  return (
    spawnSync(program, ['--version'], { encoding: 'utf8', env: { ...process.env, ...env } })
      .stdout ?? ''
  );
}

/** Runs a program from the repository's root and returns its output. Throws if it fails. */
export async function run(
  program: string,
  args: readonly string[],
  env?: NodeJS.ProcessEnv,
): Promise<string> {
  const options = { cwd: root, env: { ...process.env, ...env }, maxBuffer: 1 << 28 };
  try {
    return (await execute(program, args, options)).stdout;
  } catch (error) {
    const { message, stdout } = error as Error & { stdout?: string };
    throw new Error(`${message}${stdout ?? ''}`);
  }
}

/** Like `Promise.all(items.map(task))`, with one task per core at a time. */
export async function mapOnCores<Item, Result>(
  items: readonly Item[],
  task: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  const queue = items.entries();
  const worker = async (): Promise<void> => {
    for (const [index, item] of queue) results[index] = await task(item);
  };
  await Promise.all(Array.from({ length: availableParallelism() }, worker));
  return results;
}
