// The readers and writers keep text as ASCII bytes, because a string cannot be wiped.
import type { Scratch } from './scratch.js';

/** A character outside ASCII becomes a byte that no reader accepts. */
export function fromString(text: string, scratch: Scratch): Uint8Array {
  const codes = scratch.allocate(text.length);
  for (let i = 0; i < codes.length; i++) codes[i] = Math.min(text.charCodeAt(i), 0xff);
  return codes;
}

/** This avoids TextDecoder, which Jest's jsdom lacks. */
export function asString(text: Uint8Array): string {
  return text.reduce((result, code) => result + String.fromCharCode(code), '');
}
