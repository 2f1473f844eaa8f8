import { wrongType } from './errors.js';
import type { OwnedBytes } from './types.js';

/**
 * Reads a property by the getter of a built-in prototype. That runs no code of the caller's, works
 * across realms, and throws for an object of any other class.
 */
function intrinsic<Value>(prototype: object, name: PropertyKey): (value: unknown) => Value {
  const getter = Object.getOwnPropertyDescriptor(prototype, name)?.get as () => Value;
  return (value) => getter.call(value);
}

function viewer(prototype: object): (view: unknown) => Uint8Array {
  const buffer = intrinsic<ArrayBufferLike>(prototype, 'buffer');
  const byteOffset = intrinsic<number>(prototype, 'byteOffset');
  const byteLength = intrinsic<number>(prototype, 'byteLength');
  const View = Uint8Array;
  return (view) => new View(buffer(view), byteOffset(view), byteLength(view));
}

const typedArray: object = /* @__PURE__ */ Object.getPrototypeOf(Uint8Array.prototype);
const typedArrayName = /* @__PURE__ */ intrinsic(typedArray, Symbol.toStringTag);
const viewTypedArray = /* @__PURE__ */ viewer(typedArray);
const viewDataView = /* @__PURE__ */ viewer(DataView.prototype);

/** The length of a buffer of either kind, or `undefined` for anything else. */
function bufferLength(value: unknown): number | undefined {
  for (const type of [ArrayBuffer, globalThis.SharedArrayBuffer]) {
    try {
      return intrinsic<number>(type.prototype, 'byteLength')(value);
    } catch {}
  }
  return undefined;
}

/**
 * Views any buffer or view as bytes, without copying. Returns `undefined` for anything else. The
 * view is always a plain one of fixed length, so no getter, method or constructor of the caller's
 * runs when it is used.
 */
export function asBytes(value: unknown): Uint8Array | undefined {
  try {
    if (ArrayBuffer.isView(value)) {
      return typedArrayName(value) ? viewTypedArray(value) : viewDataView(value);
    }
    const length = bufferLength(value);
    return length === undefined ? length : new Uint8Array(value as ArrayBufferLike, 0, length);
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    return new Uint8Array(0); // detached, or out of bounds after a resize
  }
}

/** As `asBytes`, but throws. `label` starts the message, as in "ML-KEM-768: ciphertext". */
export function requireBytes(value: unknown, label: string): Uint8Array {
  const bytes = asBytes(value);
  if (bytes) return bytes;
  throw wrongType(label, 'an ArrayBuffer or a view of one', value);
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

/** Takes a time that depends on the lengths alone. */
export function equalBytes(left: Uint8Array, right: Uint8Array): boolean {
  if (left.length !== right.length) return false;
  let difference = 0;
  for (let i = 0; i < left.length; i++) difference |= (left[i] as number) ^ (right[i] as number);
  return difference === 0;
}
