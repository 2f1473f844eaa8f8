// Checks on arguments that several entry points take.
import { asBytes } from './bytes.js';
import { KemError, quote, wrongType } from './errors.js';

/** An object literal of any realm, or an object without a prototype. */
function isPlainRecord(value: unknown): value is object {
  if (typeof value !== 'object' || !value) return false;
  return !Object.getPrototypeOf(Object.getPrototypeOf(value) ?? Object.prototype);
}

/**
 * The one check on the options of every entry. A promise, an array or a misspelt name must not pass
 * for no options at all, so only `undefined` and a plain record with known keys get through.
 */
export function checkOptions(options: unknown, known: readonly string[], label = 'options'): void {
  if (options === undefined) return;
  if (!isPlainRecord(options)) throw wrongType(label, 'a plain object', options);
  for (const name in options) {
    if (known.includes(name)) continue;
    throw new KemError(
      'ERR_INVALID_OPTION',
      `Unknown option ${quote(name)}; the options are ${known.join(', ')}`,
    );
  }
}

/** An option that must be a boolean, or absent. */
export function booleanOption(name: string, value: unknown, absent = false): boolean {
  if (value === undefined) return absent;
  if (typeof value === 'boolean') return value;
  throw wrongType(name, 'a boolean', value);
}

/** An argument that must be one of a few names. `hint` ends the error. */
export function checkChoice(
  label: string,
  value: unknown,
  choices: readonly string[],
  hint = '',
): void {
  if (choices.includes(value as string)) return;
  // A long string here is probably a key in the wrong place, and must not be shown.
  const got = typeof value === 'string' && value.length > 16 ? 'a long string' : quote(value);
  const message = `${label} must be one of ${choices.join(', ')}, got ${got}${hint}`;
  throw new KemError('ERR_INVALID_OPTION', message);
}

/** The bytes of a string or buffer, which may be the caller's own. `label` starts an error. */
export function contentOf(value: unknown, label: string): Uint8Array {
  if (typeof value !== 'string') {
    const bytes = asBytes(value, label);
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
