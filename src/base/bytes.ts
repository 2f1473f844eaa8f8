import { KemError, wrongType } from './errors.js';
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
 * runs when it is used. `label` starts an error, as in "ML-KEM-768: ciphertext".
 *
 * A transferred buffer, and a view that a resize has left out of bounds, would read as empty. They
 * are refused, since the caller means the bytes that were once there.
 */
export function asBytes(value: unknown, label = 'An argument'): Uint8Array | undefined {
  try {
    if (!ArrayBuffer.isView(value)) {
      const length = bufferLength(value);
      return length === undefined ? length : new Uint8Array(value as ArrayBufferLike, 0, length);
    }
    if (!typedArrayName(value)) return viewDataView(value);
    const bytes = viewTypedArray(value);
    // The getters of a typed array that is out of bounds give 0, and only its methods throw.
    if (!bytes.length) bytes.keys.call(value);
    return bytes;
  } catch (error) {
    if ((error as Error).name !== 'TypeError') throw error;
    throw new KemError(
      'ERR_INVALID_TYPE',
      `${label} must hold its bytes, got a buffer that was transferred (detached) or a view that is out of bounds`,
    );
  }
}

/** As `asBytes`, but throws for anything that is not bytes. */
export function requireBytes(value: unknown, label: string): Uint8Array {
  const bytes = asBytes(value, label);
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
