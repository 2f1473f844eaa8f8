import { describeType, KemError } from './errors.js';
import type { OwnedBytes } from './types.js';

/** Holds for buffers of any realm, which `instanceof` does not. */
function isBuffer(value: unknown): value is ArrayBufferLike {
  // Each class's own getter throws for anything but a real buffer of that class.
  return [ArrayBuffer, globalThis.SharedArrayBuffer].some((type) => {
    try {
      return Reflect.get(type.prototype, 'byteLength', value) >= 0;
    } catch {
      return false;
    }
  });
}

/** Views any buffer or view as bytes, without copying. Returns `undefined` for anything else. */
export function asBytes(value: unknown): Uint8Array | undefined {
  const isView = ArrayBuffer.isView(value);
  if (isView && value instanceof Uint8Array) return value;
  if (!isView && !isBuffer(value)) return undefined;
  try {
    return isView
      ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength)
      : new Uint8Array(value as ArrayBufferLike);
  } catch {
    return new Uint8Array(0); // detached, or out of bounds after a resize
  }
}

/** As `asBytes`, but throws. `label` starts the message, as in "ML-KEM-768: ciphertext". */
export function requireBytes(value: unknown, label: string): Uint8Array {
  const bytes = asBytes(value);
  if (bytes) return bytes;
  const hint = typeof value === 'string' ? '; decode hex or base64 text first' : '';
  throw new KemError(
    'ERR_INVALID_TYPE',
    `${label} must be an ArrayBuffer or a view of one, got ${describeType(value)}${hint}`,
  );
}

/** For text that is known to be ASCII. Not by TextEncoder, which Jest's jsdom lacks. */
export function asciiBytes(text: string): OwnedBytes {
  return Uint8Array.from(text, (letter) => letter.charCodeAt(0));
}

/** Joins byte strings into a new one. */
export function concatBytes(...parts: readonly Uint8Array[]): OwnedBytes {
  const joined = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    joined.set(part, offset);
    offset += part.length;
  }
  return joined;
}
