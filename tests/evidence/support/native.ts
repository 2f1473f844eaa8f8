// Links the kernels with the harnesses in ../harness/, and replays experiments through them.
import { randomUUID } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { fingerprint, linkedSources } from '../../../scripts/lib/c-sources.js';
import {
  AVX2_FLAGS,
  BASELINE_FLAGS,
  compile,
  writeAtomically,
} from '../../../scripts/lib/compile.js';
import { fromRoot } from '../../../scripts/lib/paths.js';
import { findOnPath, run } from '../../../scripts/lib/process.js';
import type { Experiment } from './experiments.js';
import { encodeRow } from './subjects.js';

/** A compiler with its flags. */
export interface Build {
  readonly name: string;
  readonly compiler: string;
  readonly flags: readonly string[];
  readonly linkFlags: readonly string[];
}

/** Nothing here skips: evidence that did not run is no evidence. */
export function tool(program: string): string {
  const path = findOnPath(program);
  if (!path) throw new Error(`These checks need ${program} on PATH. SECURITY.md lists all tools.`);
  return path;
}

/** Gives the very objects that the addon is linked from. */
export function releaseBuild(compiler: 'gcc' | 'clang'): Build {
  return { name: compiler, compiler: tool(compiler), flags: AVX2_FLAGS, linkFlags: [] };
}

const SANITIZERS = ['-fsanitize=address,undefined', '-fno-sanitize-recover=all'];
/** Only the fuzzer reads these counters, but one build for both saves more time than they cost. */
const COVERAGE = '-fsanitize-coverage=inline-8bit-counters,pc-table';

export function sanitizedBuild(vectors: 'avx2' | 'portable'): Build {
  const release = vectors === 'avx2' ? AVX2_FLAGS : BASELINE_FLAGS;
  const extra = ['-O1', '-gline-tables-only', '-DCHECK_RANGES', '-Wno-pass-failed'];
  return {
    name: `sanitized-${vectors}`,
    compiler: tool('clang'),
    flags: [...release, ...extra, ...SANITIZERS, COVERAGE],
    linkFlags: SANITIZERS,
  };
}

/** Compiles kernels, and a file of ../harness/ with the other harness files that it includes. */
export async function compileWithHarness(
  { compiler, flags }: Build,
  harness: string,
  kernels: readonly string[],
): Promise<string[]> {
  const sources = linkedSources([`tests/evidence/harness/${harness}.c`]).filter((source) =>
    source.startsWith('tests/evidence/'),
  );
  return [
    ...(await compile(compiler, [...flags, '-D_GNU_SOURCE'], sources)),
    ...(await compile(compiler, flags, kernels)),
  ];
}

/** The name tells apart programs that are built at the same time. */
export async function link(
  { compiler, linkFlags }: Build,
  name: string,
  objects: readonly string[],
): Promise<string> {
  const program = fromRoot('build/evidence', name);
  await writeAtomically(program, (temporary) =>
    run(compiler, [...linkFlags, ...objects, '-o', temporary]),
  );
  return program;
}

export async function buildReplay(
  build: Build,
  observer: 'taint' | 'stack' | 'guarded',
  kernels: readonly string[],
): Promise<string> {
  const objects = await compileWithHarness(build, `observe_${observer}`, kernels);
  return link(build, `${observer}-${build.name}-${fingerprint(kernels, []).slice(0, 8)}`, objects);
}

export interface Observation {
  /** Whether the status and outputs were those of the WebAssembly module. */
  readonly agrees: boolean;
  readonly stackBound: number;
  /** The observer says what these mean. */
  readonly figures: readonly [number, number];
}

export interface Replayed extends Experiment {
  readonly observations: readonly Observation[];
}

function encodeCalls({ subject, operation, calls }: Experiment): Uint8Array[] {
  return calls.flatMap(({ status, inputs, outputs }) => {
    const words = Uint32Array.of(operation, status, inputs[0].length, inputs[1].length);
    return [encodeRow(subject), new Uint8Array(words.buffer), ...inputs, ...outputs];
  });
}

function parseObservation(line: string): Observation {
  const [agrees, stackBound = 0, first = 0, second = 0] = line.split(' ').map(Number);
  return { agrees: agrees === 1, stackBound, figures: [first, second] };
}

/** Throws, with the program's report, if it fails. `runner` is a command to run it under. */
export async function replay(
  program: string,
  experiments: readonly Experiment[],
  runner: readonly string[] = [],
): Promise<Replayed[]> {
  const file = `${program}-${randomUUID()}.calls`;
  writeFileSync(file, Buffer.concat(experiments.flatMap(encodeCalls)));
  try {
    const [command, ...args] = [...runner, program, file];
    const lines = (await run(command, args)).trim().split('\n');
    const expected = experiments.flatMap(({ calls }) => calls).length;
    if (lines.length !== expected) {
      throw new Error(`${basename(program)} made ${lines.length} of ${expected} calls.`);
    }
    return experiments.map((experiment) => ({
      ...experiment,
      observations: lines.splice(0, experiment.calls.length).map(parseObservation),
    }));
  } finally {
    rmSync(file);
  }
}

/** The labels of the experiments in which some call shows a fault. */
export function failing(
  replayed: readonly Replayed[],
  isFault: (observation: Observation, experiment: Replayed) => boolean,
): string[] {
  return replayed
    .filter((experiment) => experiment.observations.some((seen) => isFault(seen, experiment)))
    .map(({ label }) => label);
}

export function disagreeing(replayed: readonly Replayed[]): string[] {
  return failing(replayed, ({ agrees }) => !agrees);
}
