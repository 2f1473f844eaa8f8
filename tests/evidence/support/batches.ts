// The experiments on `kem_run_batch`: those on single calls, with each call among neighbours.
import { Operation } from '../../../src/core/kernel.js';
import { type Experiment, experiments, shortened } from './experiments.js';
import { type Subject, subjects } from './subjects.js';

const JOB_OPERATIONS = [
  Operation.Encapsulate,
  Operation.EncapsulatePrepared,
  Operation.Decapsulate,
  Operation.EncapsulatePrecomputed,
  Operation.DecapsulatePrecomputed,
];

/** Full and partial groups of each group kernel, the deepest stack, and a scheme that only loops. */
const SIZES = [
  ['ML-KEM-512', 2],
  ['ML-KEM-1024', 8],
  ['X-Wing', 8],
  ['X-Wing', 3],
  ['X25519MLKEM768', 2],
  ['X25519', 5],
  ['MLKEM768-P256', 2],
  ['NewHope-512-CCA', 2],
] as const;

export function inBatches(list: readonly Experiment[], batch: number): Experiment[] {
  return list
    .filter(({ operation }) => JOB_OPERATIONS.includes(operation))
    .map((one) => ({ ...one, batch, label: `${one.label}, in a batch of ${batch}` }));
}

let made: Experiment[] | undefined;

/** The last three calls hold two keys, and a valid and an invalid ciphertext. */
export function batchExperiments(): Experiment[] {
  made ??= SIZES.flatMap(([name, size]) => {
    const subject = subjects.find((one) => one.name === name) as Subject;
    return inBatches(shortened(experiments(subject), 3), size);
  });
  return made;
}
