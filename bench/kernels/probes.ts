import type { Backend, Kem, KemName } from 'lattice-kem';
import { buildProbe, type Probe, type ProbeTarget } from '../../scripts/lib/probe.js';
import type { Task } from '../lib/interleave.js';
import { type Build, loadOn } from '../lib/subject.js';

export const BATCH_MS = 5;
const WORKSPACE_BYTES = 1 << 19;

/** The probes of this folder, built for one backend. */
export interface Kernels {
  readonly backend: Backend;
  readonly ring: Probe;
  readonly primitives: Probe;
  /** How many Keccak states the backend permutes at once. */
  readonly lanes: number;
  /** A scheme on the same build as the probes. */
  load(scheme: KemName): Promise<Kem>;
}

export async function buildKernels(build: Build): Promise<Kernels> {
  const { backend } = build;
  const ring = await buildProbe('bench/kernels/ring.c', backend as ProbeTarget);
  const primitives = await buildProbe('bench/kernels/primitives.c', backend as ProbeTarget);
  const load = (scheme: KemName) => loadOn(build, scheme);
  return { backend, ring, primitives, lanes: primitives('lane_count').value, load };
}

/** Builds a probe's tables for some parameters, and gives a maker of tasks that start from them. */
export function withWorkspace(probe: Probe, parameters: readonly number[]): (name: string) => Task {
  const zeroed = new Uint16Array(WORKSPACE_BYTES / 2);
  zeroed.set(parameters);
  const { value: size, output } = probe('setup', {
    input: new Uint8Array(zeroed.buffer),
    outputLength: WORKSPACE_BYTES,
  });
  if (size > WORKSPACE_BYTES) throw new RangeError(`A workspace of ${size} bytes is too large.`);
  const input = output.subarray(0, size);
  return (name) => ({
    batchMs: BATCH_MS,
    run: (argument) => probe(name, { argument, input }).nanoseconds / 1e6,
  });
}
