import type { OwnedBytes } from '../base/types.js';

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
