// The kernels, built from source with sanitizers and range assertions.
import { runnableBuilds } from '../../../scripts/lib/addon-builds.js';
import { BUILDS, type BuildName } from '../../../scripts/lib/addon-targets.js';
import { fingerprint } from '../../../scripts/lib/c-sources.js';
import { BASELINE_FLAGS, compile } from '../../../scripts/lib/compile.js';
import { compileHarness, link, type Toolchain, tool } from './programs.js';

export type Vectors = BuildName | 'portable';

/** Those that this processor can run. */
export function runnableVectors(): Vectors[] {
  return ['portable', ...runnableBuilds()];
}

const SANITIZERS = ['-fsanitize=address,undefined', '-fno-sanitize-recover=all'];
/** Only the fuzzer reads these counters, but one build for both saves more time than they cost. */
const COVERAGE = '-fsanitize-coverage=inline-8bit-counters,pc-table';
const CHECKED = ['-O1', '-gline-tables-only', '-DCHECK_RANGES', '-Wno-pass-failed'];

export function sanitized(vectors: Vectors): Toolchain {
  const instructions = vectors === 'portable' ? [] : BUILDS[vectors];
  return {
    compiler: tool('clang'),
    flags: [...instructions, ...CHECKED, ...SANITIZERS, COVERAGE],
    linkFlags: SANITIZERS,
  };
}

export async function compileSanitized(
  vectors: Vectors,
  harness: string,
  kernels: readonly string[],
): Promise<string[]> {
  const toolchain = sanitized(vectors);
  return [
    ...(await compileHarness(toolchain, harness)),
    ...(await compile(toolchain.compiler, [...BASELINE_FLAGS, ...toolchain.flags], kernels)),
  ];
}

/** A command for `replay`. */
export async function sanitizedReplay(
  vectors: Vectors,
  kernels: readonly string[],
): Promise<string[]> {
  const objects = await compileSanitized(vectors, 'observe_guarded', kernels);
  const name = `guarded-${vectors}-${fingerprint(kernels, []).slice(0, 8)}`;
  return [await link(sanitized(vectors), name, objects)];
}
