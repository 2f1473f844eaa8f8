// What the page asks of a worker, and what comes back.
import type { KemName } from 'lattice-kem';
import type { Analysis, CustomParameters } from 'lattice-kem/analysis';

export interface Count {
  trials: number;
  failures: number;
  milliseconds: number;
  backend: string;
}

export interface Tasks {
  analyze(subject: KemName | CustomParameters): Analysis;
  measure(name: KemName): { milliseconds: number; backend: string };
  /** Reports as it goes. When it is stopped, it ends with the count so far. */
  count(parameters: CustomParameters, trials: number): Count;
}

export type Task = keyof Tasks;
export type Result<Kind extends Task> = ReturnType<Tasks[Kind]>;
export type Job = { task: Task; inputs: unknown[] } | 'stop';
export type Reply = 'loaded' | { result: unknown } | { progress: Count } | { error: string };
