// Checks on arguments that several entry points take.
import { asBytes } from './bytes.js';
import { KemError, quote, wrongType } from './errors.js';
import type { Kem } from './types.js';

/** Takes any object of a `Kem`'s shape, so that one may be wrapped or stood in for. */
export function requireKem(value: unknown, label = 'The first argument'): Kem {
  const kem = value as Kem | undefined;
  if (typeof kem?.encapsulate === 'function' && typeof kem.name === 'string' && kem.lengths) {
    return kem;
  }
  throw wrongType(label, 'a Kem from loadKem', value);
}

/** Refuses anything but an object with known keys: a misspelt option must not pass for none. */
export function checkOptions(options: unknown, known: readonly string[]): void {
  if (typeof options !== 'object' || !options) throw wrongType('options', 'an object', options);
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown === undefined) return;
  throw new KemError(
    'ERR_INVALID_OPTION',
    `Unknown option ${quote(unknown)}; the options are ${known.join(', ')}`,
  );
}

/** The bytes of a string or buffer, which may be the caller's own. `label` starts an error. */
export function contentOf(value: unknown, label: string): Uint8Array {
  if (typeof value !== 'string') {
    const bytes = asBytes(value);
    if (bytes) return bytes;
    throw wrongType(label, 'a string, an ArrayBuffer or a view of one', value);
  }
  // TextEncoder would put U+FFFD in its place without a word.
  const surrogate = value.search(/\p{Surrogate}/u);
  if (surrogate < 0) return new TextEncoder().encode(value);
  throw new KemError(
    'ERR_INVALID_ENCODING',
    `${label} must be well-formed text, got a lone surrogate at index ${surrogate}; toWellFormed() replaces it`,
  );
}
