// Compares the traces of an instrumented module across the calls of an experiment.
import { createHash } from 'node:crypto';
import type { Call, Experiment } from './experiments.js';
import { TRACES, type Trace } from './instrument.js';
import type { Subject } from './subjects.js';
import { WasmKernel } from './wasm-kernel.js';

export interface Leak {
  readonly experiment: string;
  readonly kind: Trace | 'declassified secret' | 'verdict' | 'changed result';
}

const VERDICT_BYTES = 4;
const HASH_BYTES = 32;
/** Shorter strings could be found in a public key by chance. */
const SHORTEST_PUBLIC_STRING = 16;

/** Whether the bytes are a piece of the public key, alone or followed by their own hash. */
function isPublic(bytes: Buffer, publicKey: Uint8Array): boolean {
  const key = Buffer.from(publicKey);
  const inKey = (piece: Buffer) => piece.length >= SHORTEST_PUBLIC_STRING && key.includes(piece);
  const [piece, hash] = [bytes.subarray(0, -HASH_BYTES), bytes.subarray(-HASH_BYTES)];
  return (
    inKey(bytes) || (inKey(piece) && createHash('sha3-256').update(piece).digest().equals(hash))
  );
}

function sameOutcome(a: Call, b: Pick<Call, 'status' | 'outputs'>): boolean {
  return a.status === b.status && Buffer.concat(a.outputs).equals(Buffer.concat(b.outputs));
}

/**
 * Public values differ between keys, and code may branch on them. So wherever a call declassifies
 * bytes, it gets those of the experiment's first call instead. That could hide a leak, were it not
 * for two rules: the bytes must be public, and a verdict is never replaced, but must already be the
 * same in all calls that return the same status.
 */
export function findLeaks(
  module: WebAssembly.Module,
  subject: Subject,
  experiments: readonly Experiment[],
): Leak[] {
  let onDeclassify: (bytes: Buffer) => void = () => {};
  const declassify = (at: number, length: number): void =>
    onDeclassify(kernel.memory.subarray(at, at + length));
  const instance = new WebAssembly.Instance(module, { check: { declassify } });
  const kernel: WasmKernel = new WasmKernel(instance, subject);
  const hashOf = (trace: Trace) => instance.exports[trace] as WebAssembly.Global;

  return experiments.flatMap(({ label, operation, calls }) => {
    const kinds = new Set<Leak['kind']>();
    const firstBytes: Buffer[] = [];
    const firstHashes = new Map<Trace, bigint>();
    for (const call of calls) {
      const isFirst = call === calls[0];
      let position = 0;
      onDeclassify = (bytes) => {
        if (isFirst) firstBytes.push(Buffer.from(bytes));
        const expected = firstBytes[position++];
        if (bytes.length === VERDICT_BYTES) {
          if (!expected?.equals(bytes)) kinds.add('verdict');
        } else if (!isPublic(bytes, call.publicKey)) {
          kinds.add('declassified secret');
        } else {
          expected?.copy(bytes);
        }
      };
      for (const trace of TRACES) hashOf(trace).value = 1n;
      const outcome = kernel.call(operation, call.inputs);
      if (isFirst && !sameOutcome(call, outcome)) kinds.add('changed result');
      for (const trace of TRACES) {
        if (isFirst) firstHashes.set(trace, hashOf(trace).value);
        if (firstHashes.get(trace) !== hashOf(trace).value) kinds.add(trace);
      }
    }
    return [...kinds].map((kind) => ({ experiment: label, kind }));
  });
}
