// Judges the traces of an experiment's calls, whichever tracer took them.
import { createHash } from 'node:crypto';
import type { Experiment } from './experiments.js';

export interface CallTrace {
  /** By the kind of event, such as `branch`. */
  readonly hashes: Readonly<Record<string, bigint | number>>;
  /** What the call declassified, before any of it was replaced. */
  readonly declassified: readonly Buffer[];
  /** Whether the outcome was the expected one. Replacing bytes may change all but the first. */
  readonly agrees: boolean;
}

export interface Leak {
  readonly experiment: string;
  /** A kind of event, or `declassified secret`, `verdict`, `subnormal` or `changed result`. */
  readonly kind: string;
}

export const VERDICT_BYTES = 4;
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

/**
 * Public values differ between keys, and code may branch on them. So wherever a call declassifies
 * bytes, a tracer gives it those of the experiment's first call instead. That could hide a leak,
 * were it not for two rules: the bytes must be public, and a verdict is never replaced, but must
 * already be the same in all calls that return the same status.
 */
export function leaksIn({ label, calls }: Experiment, traces: readonly CallTrace[]): Leak[] {
  const first = traces[0] as CallTrace;
  const kinds = new Set(first.agrees ? [] : ['changed result']);
  calls.forEach(({ publicKey }, index) => {
    const { hashes, declassified } = traces[index] as CallTrace;
    for (const [kind, hash] of Object.entries(hashes)) {
      if (hash !== first.hashes[kind]) kinds.add(kind);
    }
    declassified.forEach((bytes, position) => {
      if (bytes.length !== VERDICT_BYTES) {
        if (!isPublic(bytes, publicKey)) kinds.add('declassified secret');
      } else if (!first.declassified[position]?.equals(bytes)) {
        kinds.add('verdict');
      }
    });
  });
  return [...kinds].map((kind) => ({ experiment: label, kind }));
}
