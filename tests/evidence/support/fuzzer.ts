// Builds ../harness/fuzz_target.c with every backend in it, and prepares its runs.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BASELINE_FLAGS, compile } from '../../../scripts/lib/compile.js';
import { fromRoot } from '../../../scripts/lib/paths.js';
import { run } from '../../../scripts/lib/process.js';
import { link, tool } from './programs.js';
import { compileSanitized, runnableVectors, sanitized } from './sanitized.js';
import { encodeRow, type Subject } from './subjects.js';

const FUZZ_TARGET = 'tests/evidence/harness/fuzz_target.c';
/** The last value of `target` in the C. */
const HASH_INPUT = 5;

/** Merges objects into one, and puts a prefix before each name that it defines. */
async function renamed(
  objects: readonly string[],
  prefix: string,
  output: string,
): Promise<string> {
  await run(tool('ld'), ['-r', ...objects, '-o', output]);
  const names = await run(tool('nm'), ['--defined-only', '--extern-only', '-j', output]);
  const renames = names
    .trim()
    .split('\n')
    .map((name) => `--redefine-sym=${name}=${prefix}_${name}`);
  await run(tool('objcopy'), [...renames, output]);
  return output;
}

export interface Fuzzer {
  readonly program: string;
  readonly args: readonly string[];
  readonly env: NodeJS.ProcessEnv;
}

/** Keeps the program, its corpus and any failing input in build/evidence/<name>/. */
export async function buildFuzzer(
  name: string,
  kernels: readonly string[],
  subjects: readonly Subject[],
): Promise<Fuzzer> {
  const folder = fromRoot('build/evidence', name);
  const corpus = join(folder, 'corpus');
  mkdirSync(corpus, { recursive: true });
  const backends = runnableVectors();
  const { compiler, flags, linkFlags } = sanitized('portable');
  const toolchain = {
    compiler,
    flags: [...flags, `-DEACH_BACKEND(X)=${backends.map((vectors) => `X(${vectors})`).join('')}`],
    linkFlags: [...linkFlags, '-fsanitize=fuzzer'],
  };
  const objects = await compile(compiler, [...BASELINE_FLAGS, ...toolchain.flags], [FUZZ_TARGET]);
  for (const vectors of backends) {
    const own = await compileSanitized(vectors, 'guarded', kernels);
    objects.push(await renamed(own, vectors, join(folder, `${vectors}.o`)));
  }
  const program = await link(toolchain, join(name, 'fuzzer'), objects);

  const rows = join(folder, 'schemes');
  writeFileSync(rows, Buffer.concat(subjects.map(encodeRow)));
  for (const scheme of subjects.keys()) {
    for (let target = 0; target <= HASH_INPUT; target++) {
      const patch = new Uint8Array(target === HASH_INPUT ? 200 : 1).fill(1);
      writeFileSync(
        join(corpus, `${scheme}-${target}`),
        Uint8Array.of(scheme, target, 0, 0, 0, ...patch),
      );
    }
  }
  const args = [
    corpus,
    `-artifact_prefix=${folder}/`,
    '-max_len=4096',
    '-len_control=0',
    '-keep_seed=1', // schemes that share all their code would otherwise be dropped
    '-entropic_scale_per_exec_time=1',
    '-print_final_stats=1',
  ];
  return { program, args, env: { FUZZ_SCHEMES: rows } };
}
