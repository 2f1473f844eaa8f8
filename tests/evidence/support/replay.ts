// Sends experiments through a program that is built around ../harness/replay.c.
import { randomUUID } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { fromRoot } from '../../../scripts/lib/paths.js';
import { run } from '../../../scripts/lib/process.js';
import type { Experiment } from './experiments.js';
import { encodeRow, type Subject } from './subjects.js';
import { NOTHING } from './wasm-kernel.js';

/** The observer adds members of its own. */
export interface Observation extends Record<string, unknown> {
  /** Whether the status and outputs were those of the WebAssembly module. */
  readonly agrees: boolean;
}

export interface Replayed extends Experiment {
  readonly observations: readonly Observation[];
}

const NO_SUBJECT: Subject = { name: '', construction: 0, parameters: [] };

/** A `record` for each call. A table is made anew only when its key changes. */
function encodeCalls({ subject = NO_SUBJECT, calls, batch = 0 }: Experiment): Uint8Array[] {
  return calls.flatMap(
    ({ operation, status, hash, tableKey = NOTHING, inputs, outputs }, index) => {
      const strings = [
        tableKey === calls[index - 1]?.tableKey ? NOTHING : tableKey,
        ...inputs,
        ...outputs,
      ];
      const words = [
        hash?.name ?? 0,
        hash?.outputLength ?? 0,
        batch,
        operation,
        status,
        Number(index === 0),
      ];
      const header = Uint32Array.of(...words, ...strings.map(({ length }) => length));
      return [encodeRow(subject), new Uint8Array(header.buffer), ...strings];
    },
  );
}

/** The command is the program, after any that it runs under. Throws, with its report, if it fails. */
export async function replay(
  command: readonly string[],
  experiments: readonly Experiment[],
): Promise<Replayed[]> {
  const file = fromRoot('build/evidence', `${randomUUID()}.calls`);
  writeFileSync(file, Buffer.concat(experiments.flatMap(encodeCalls)));
  try {
    const [program = '', ...args] = command;
    const lines = (await run(program, [...args, file])).trim().split('\n');
    const expected = experiments.flatMap(({ calls }) => calls).length;
    if (lines.length !== expected) {
      throw new Error(`${basename(program)} made ${lines.length} of ${expected} calls.`);
    }
    return experiments.map((experiment) => ({
      ...experiment,
      observations: lines.splice(0, experiment.calls.length).map((line) => JSON.parse(line)),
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

/** The labels of the experiments whose calls differ in one of the observer's figures. */
export function varying(replayed: readonly Replayed[], figure: string): string[] {
  return failing(replayed, (seen, { observations }) => seen[figure] !== observations[0]?.[figure]);
}
