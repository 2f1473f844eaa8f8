// What the page asks of its worker, and what comes back.
import type { KemName } from 'lattice-kem';
import type { Analysis } from 'lattice-kem/analysis';

export interface Results {
  analyze: Analysis;
  measure: { milliseconds: number; backend: string };
}

export type Task = keyof Results;

export interface Job<Kind extends Task = Task> {
  task: Kind;
  name: KemName;
}

export type Reply<Kind extends Task = Task> = { result: Results[Kind] } | { error: string };
