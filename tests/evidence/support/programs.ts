// Compiles and links the harnesses in ../harness/ with the system's compilers.
import { linkedSources } from '../../../scripts/lib/c-sources.js';
import { BASELINE_FLAGS, compile, writeAtomically } from '../../../scripts/lib/compile.js';
import { fromRoot } from '../../../scripts/lib/paths.js';
import { findOnPath, run } from '../../../scripts/lib/process.js';

/** A compiler, and its flags beyond the usual ones. */
export interface Toolchain {
  readonly compiler: string;
  readonly flags: readonly string[];
  readonly linkFlags: readonly string[];
}

/** A missing tool fails the check: evidence that did not run is no evidence. */
export function tool(program: string): string {
  const path = findOnPath(program);
  if (path) return path;
  throw new Error(`Put ${program} on PATH. docs/reference/constant-time.md lists all tools.`);
}

/** Compiles files of ../harness/, with the other harness files that they include. */
export function compileHarness(
  { compiler, flags }: Toolchain,
  ...names: string[]
): Promise<string[]> {
  const sources = linkedSources(names.map((name) => `tests/evidence/harness/${name}.c`));
  const own = sources.filter((source) => source.startsWith('tests/evidence/'));
  return compile(compiler, [...BASELINE_FLAGS, ...flags, '-D_GNU_SOURCE'], own);
}

/** The name tells apart programs that are built at the same time. */
export async function link(
  { compiler, linkFlags }: Toolchain,
  name: string,
  inputs: readonly string[],
): Promise<string> {
  const program = fromRoot('build/evidence', name);
  await writeAtomically(program, (temporary) =>
    run(compiler, [...linkFlags, ...inputs, '-o', temporary]),
  );
  return program;
}
