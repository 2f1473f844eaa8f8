// Frodo's building blocks, written the slow and obvious way.
import { createCipheriv, createHash } from 'node:crypto';

export function shake(bits: 128 | 256, length: number, ...parts: readonly Uint8Array[]) {
  const hash = createHash(`shake${bits}`, { outputLength: length });
  for (const part of parts) hash.update(part);
  return new Uint8Array(hash.digest());
}

export const seededBytes = (label: string, length: number) =>
  shake(128, length, Buffer.from(label));

export const bytesOf = (words: ArrayLike<number>) => new Uint8Array(Uint16Array.from(words).buffer);

export const wordsOf = (bytes: Uint8Array) =>
  Array.from(new Uint16Array(new Uint8Array(bytes).buffer));

export const range = (length: number) => Array.from({ length }, (_, index) => index);

export function aesRow(seed: Uint8Array, row: number, n: number): number[] {
  const blocks = range(n / 8).flatMap((block) => [row, 8 * block, 0, 0, 0, 0, 0, 0]);
  return wordsOf(createCipheriv('aes-128-ecb', seed, null).update(bytesOf(blocks)));
}

export function shakeRow(seed: Uint8Array, row: number, n: number): number[] {
  return wordsOf(shake(128, 2 * n, bytesOf([row]), seed));
}

export function pack(entries: readonly number[], width: number): Uint8Array {
  const bits = entries.map((entry) => (entry % 2 ** width).toString(2).padStart(width, '0'));
  return Uint8Array.from(bits.join('').match(/.{8}/g) ?? [], (byte) => Number.parseInt(byte, 2));
}

/** `start + left * right` modulo 2^16, where all are stored row by row. */
export function addProduct(
  start: readonly number[],
  left: readonly number[],
  right: readonly number[],
  inner: number,
): number[] {
  const columns = right.length / inner;
  return start.map((sum, index) => {
    const [row, column] = [Math.floor(index / columns), index % columns];
    for (let k = 0; k < inner; k++) {
      sum += Math.imul(left[row * inner + k] as number, right[k * columns + column] as number);
    }
    return sum & 0xffff;
  });
}

export function transpose(matrix: readonly number[], columns: number): number[] {
  const rows = matrix.length / columns;
  return matrix.map((_, i) => matrix[(i % rows) * columns + Math.floor(i / rows)] as number);
}
