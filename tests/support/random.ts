import { createHash } from 'node:crypto';

/** Repeatable bytes, named by a label. */
export function seededBytes(label: string, length: number): Uint8Array {
  return new Uint8Array(createHash('shake128', { outputLength: length }).update(label).digest());
}

/** Repeatable integers from `low` to `high`, both included. */
export function seededIntegers(label: string, count: number, low: number, high: number): number[] {
  const words = new Uint32Array(seededBytes(label, 4 * count).buffer);
  return Array.from(words, (word) => low + (word % (high - low + 1)));
}
