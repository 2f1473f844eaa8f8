// Builds ../harness/fuzz_target.c with both backends in it, and prepares its runs.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromRoot } from '../../../scripts/lib/paths.js';
import { run } from '../../../scripts/lib/process.js';
import { compileWithHarness, link, sanitizedBuild, tool } from './native.js';
import { encodeRow, type Subject } from './subjects.js';

/** The number of values of `target` in the C. */
const TARGETS = 5;

/** Merges objects into one, and puts `portable_` before each name that it defines. */
async function renamed(objects: readonly string[], output: string): Promise<string> {
  await run(tool('ld'), ['-r', ...objects, '-o', output]);
  const names = await run(tool('nm'), ['--defined-only', '--extern-only', '-j', output]);
  const renames = names
    .trim()
    .split('\n')
    .map((name) => `--redefine-sym=${name}=portable_${name}`);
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
  const avx2 = sanitizedBuild('avx2');
  const portable = await compileWithHarness(sanitizedBuild('portable'), 'guarded', kernels);
  const program = await link(
    { ...avx2, linkFlags: [...avx2.linkFlags, '-fsanitize=fuzzer'] },
    join(name, 'fuzzer'),
    [
      ...(await compileWithHarness(avx2, 'fuzz_target', kernels)),
      await renamed(portable, join(folder, 'portable.o')),
    ],
  );

  const rows = join(folder, 'schemes');
  writeFileSync(rows, Buffer.concat(subjects.map(encodeRow)));
  for (const scheme of subjects.keys()) {
    for (let target = 0; target < TARGETS; target++) {
      writeFileSync(join(corpus, `${scheme}-${target}`), Uint8Array.of(scheme, target, 0, 0, 0, 1));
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
