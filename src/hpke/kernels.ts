import type { Host, Region } from '../backends/host.js';
import type { OwnedBytes } from '../base/types.js';

/** From `kem_hash_name` in native/api/hash.h. */
export const SHAKE128 = 0;
export const SHAKE256 = 1;
export const HMAC_SHA256 = 4;
export const HMAC_SHA384 = 5;
export const HMAC_SHA512 = 6;
export const CHACHA20 = 7;
export const POLY1305 = 8;

export const SCRATCH_BYTES = 16384;

const scratches = /* @__PURE__ */ new WeakMap<Host, Region>();

/** Memory for one synchronous piece of work, which must wipe what it used. */
export function scratchOf(host: Host): Region {
  let region = scratches.get(host);
  if (!region) {
    region = host.allocate(SCRATCH_BYTES);
    scratches.set(host, region);
  }
  return region;
}

/** Part of a kernel's input. A string has one byte in each character, and is never secret. */
export type Part = Uint8Array | string;

/** Runs a kernel on the parts, joined. */
export function hash(host: Host, name: number, parts: readonly Part[], length: number): OwnedBytes {
  const inputLength = parts.reduce((sum, part) => sum + part.length, 0);
  const used = Math.max(inputLength, length);
  const region = used > SCRATCH_BYTES ? host.allocate(used) : scratchOf(host);
  const io = region.view();
  try {
    let at = 0;
    for (const part of parts) {
      if (typeof part !== 'string') io.set(part, at);
      else for (let i = 0; i < part.length; i++) io[at + i] = part.charCodeAt(i);
      at += part.length;
    }
    host.hash(region.handle, name, inputLength, length);
    return io.slice(0, length);
  } finally {
    io.fill(0, 0, used);
    if (used > SCRATCH_BYTES) region.release();
  }
}
