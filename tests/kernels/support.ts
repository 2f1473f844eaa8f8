import { concatBytes } from '../../src/base/bytes.js';

export const mod = (value: number, q: number) => ((value % q) + q) % q;

/**
 * Calls a probe that takes 16 words of parameters and then its data, and returns the first `count`
 * 16-bit values that it left in place of the data.
 */
export function callWithWords(probe, name: string, parameters, data, count: number): number[] {
  const header = new Uint16Array(16);
  header.set(parameters);
  const body = data instanceof Uint8Array ? data : new Uint8Array(Int16Array.from(data).buffer);
  const input = concatBytes(new Uint8Array(header.buffer), body);
  const { value, output } = probe(name, { input, outputLength: 32 + 2 * count });
  if (value) throw new Error(`${name} failed the check on line ${value}`);
  return [...new Int16Array(output.buffer, 32, count)];
}

export function bitAt(bytes, index: number): number {
  return (bytes[index >> 3] >> (index & 7)) & 1;
}

/** The bytes that hold some 16-bit values. */
export function bytesOf(words: number[]): Uint8Array {
  return new Uint8Array(Int16Array.from(words).buffer);
}
