import { analyze } from '../analysis/analyze.js';
import { readKind } from '../analysis/fields.js';
import type { Analysis } from '../analysis/types.js';
import { checkOptions } from '../base/arguments.js';
import type { CustomParameters } from '../families/parameters.js';
import { frodoShapes } from './frodo-shapes.js';
import { numberOption } from './options.js';
import { ringShapes } from './ring-shapes.js';
import type { Shape, Targets } from './shape.js';
import { runInSlices, type Watch } from './slices.js';

/** In shapes: a degree and a width of modulus, or for Frodo a modulus and a length of secret. */
export interface SearchProgress {
  readonly done: number;
  readonly total: number;
}

export interface SearchGoal extends Targets, Watch<SearchProgress> {
  readonly kind: CustomParameters['kind'];
}

export interface Candidate {
  /** `loadCustomKem` runs them. */
  readonly parameters: CustomParameters;
  readonly analysis: Analysis;
}

const bytesOf = ({ analysis: { sizes } }: Candidate): number => sizes.publicKey + sizes.ciphertext;

function* search(shapes: readonly Shape[]): Generator<SearchProgress, Candidate[]> {
  const found: Candidate[] = [];
  const total = shapes.length;
  for (const [done, shape] of shapes.entries()) {
    let step = shape.next();
    for (; !step.done; step = shape.next()) yield { done, total };
    if (step.value) found.push({ parameters: step.value, analysis: analyze(step.value) });
    yield { done: done + 1, total };
  }
  return found.sort(
    (a, b) => bytesOf(a) - bytesOf(b) || a.analysis.log2Failure - b.analysis.log2Failure,
  );
}

/**
 * Finds the runnable sets that meet a goal with the fewest bytes of public key and ciphertext: the
 * best of each shape, smallest first. The list is empty if none can meet it.
 *
 * @throws {KemError} `ERR_INVALID_PARAMETERS` for an unknown kind, `ERR_INVALID_TYPE` or
 * `ERR_INVALID_OPTION` for another bad part of the goal, and `ERR_ABORTED` once its signal aborts.
 * @example
 * const [best] = await searchParameters({ kind: 'e8', minQuantumBits: 128, maxLog2Failure: -160 });
 */
export async function searchParameters(goal: SearchGoal): Promise<Candidate[]> {
  checkOptions(
    goal ?? null,
    ['kind', 'minQuantumBits', 'maxLog2Failure', 'minNoiseWidth', 'signal', 'onProgress'],
    'goal',
  );
  const kind = readKind(goal.kind);
  const { minNoiseWidth = 0 } = goal;
  const atLeastZero = (name: string, value: unknown): number =>
    numberOption(name, value, 'a number of at least 0', (number) => number >= 0);
  const targets: Targets = {
    minQuantumBits: atLeastZero('minQuantumBits', goal.minQuantumBits),
    minNoiseWidth: atLeastZero('minNoiseWidth', minNoiseWidth),
    maxLog2Failure: numberOption(
      'maxLog2Failure',
      goal.maxLog2Failure,
      'a number of at most 0, such as -128',
      (log2) => log2 <= 0,
    ),
  };
  const shapes =
    kind === 'ring' || kind === 'e8' ? ringShapes(kind, targets) : frodoShapes(kind, targets);
  return runInSlices(search(shapes), goal);
}
