import type { OwnedBytes } from '../types.js';

/** The temporary buffers of one call, any of which may hold a secret. */
export interface Scratch {
  allocate(length: number): OwnedBytes;
  /** Takes over a buffer that was made elsewhere. */
  adopt<Bytes extends Uint8Array | undefined>(bytes: Bytes): Bytes;
}

/** Runs `task`, then wipes its buffers, whether it returned or threw. */
export function withScratch<Result>(task: (scratch: Scratch) => Result): Result {
  const buffers: (Uint8Array | undefined)[] = [];
  const adopt: Scratch['adopt'] = (bytes) => {
    buffers.push(bytes);
    return bytes;
  };
  try {
    return task({ adopt, allocate: (length) => adopt(new Uint8Array(length)) });
  } finally {
    for (const buffer of buffers) buffer?.fill(0);
  }
}

/** Takes a time that depends on the lengths alone. */
export function equalBytes(left: Uint8Array, right: Uint8Array): boolean {
  if (left.length !== right.length) return false;
  let difference = 0;
  for (let i = 0; i < left.length; i++) difference |= (left[i] as number) ^ (right[i] as number);
  return difference === 0;
}
