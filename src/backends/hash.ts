import type { OwnedBytes } from '../base/types.js';
import type { Host } from './host.js';

/** Part of a kernel's input. A string has one byte in each character, and is never secret. */
export type Part = Uint8Array | string;

/** Runs a kernel of native/api/hash.h on the parts, joined. */
export function hash(host: Host, name: number, parts: readonly Part[], length: number): OwnedBytes {
  const inputLength = parts.reduce((sum, part) => sum + part.length, 0);
  return host.withScratch(Math.max(inputLength, length), (io) => {
    let at = 0;
    for (const part of parts) {
      if (typeof part !== 'string') io.set(part, at);
      else for (let i = 0; i < part.length; i++) io[at + i] = part.charCodeAt(i);
      at += part.length;
    }
    host.hash(io, name, inputLength, length);
    return io.slice(0, length);
  });
}
