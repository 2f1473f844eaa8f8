// Names what the scan cannot read. None of it is a key of ours, so it is inspected as strings.
import type { Lengths } from '../core/types.js';
import { asString } from '../formats/ascii.js';
import { malformed } from '../formats/malformed.js';
import type { Scratch } from '../formats/scratch.js';
import { CLASSICAL } from './age.js';
import { damaged, type Found, foreignKey, UNKNOWN_WORD } from './found.js';
import { toAscii } from './text.js';

/** Goes by the first letters, so that no other secret in a .env file becomes a string. */
export function nameWord(word: Uint8Array): Found {
  const start = asString(word.subarray(0, 19));
  if (/^(age-secret-key-|age1pq1)/i.test(start)) {
    const damage = malformed('an age key', 'one in the wrong case, or with a damaged prefix');
    return damaged(/^age1/i.test(start) ? 'public' : 'secret', damage);
  }
  // A plug-in's name ends with a second "1", which is not among the digits of Bech32.
  if (/^age1.*1/.test(start)) return foreignKey('public', 'a plug-in of age');
  if (/^age1/i.test(start)) return foreignKey('public', CLASSICAL);
  if (/^AGE-PLUGIN-/.test(start)) return foreignKey('secret', 'a plug-in of age');
  return /^AAAA(.3NzaC1|E2VjZHNh|.nNr)/.test(start) ? foreignKey('public', 'SSH') : UNKNOWN_WORD;
}

/** Raw bytes are named but not read: any text or fragment of the right size would pass as a seed. */
function nameRawKey(size: number, lengths: Lengths | undefined): string | undefined {
  const advice = (what: string, method: string) =>
    `${size} bytes, the size of a raw ${what}; give raw bytes to kem.${method}`;
  if (size === lengths?.publicKey) return advice('public key', 'importPublicKey');
  if (size === lengths?.seed) return advice('seed', 'importSecretKey');
  return size === lengths?.secretKey ? advice('secret key', 'importSecretKey') : undefined;
}

const LOOKALIKES: readonly (readonly [RegExp, string])[] = [
  [/^\s*$/, 'empty input'],
  [/^(?=.*(#|;|\/\/ )).*(AGE-SECRET-KEY-|age1|-----BEGIN|kty)/s, 'a key that is in a comment'],
  [/(PUBLIC|PRIVATE) KEY/, 'PEM whose BEGIN line is missing or damaged'],
  [/^\s*[[{]/, 'JSON with no key in it: a JWK has a "kty" member'],
  [/\.(pem|der|key|pub|crt|jwk|json|txt)["']?\s*$/i, "a file name; pass the file's contents"],
  [/^(0x)?[\da-f:\s]+$/i, 'hex digits; decode them first'],
];

/** Completes "got …" for input with no key in it. `lengths` serve to name raw bytes. */
export function nameInput(
  input: string | Uint8Array,
  lengths: Lengths | undefined,
  scratch: Scratch,
): string {
  const isString = typeof input === 'string';
  const raw = !isString && nameRawKey(input.length, lengths);
  if (raw) return raw;
  const text = toAscii(input, scratch);
  // White space aside, text has no control characters.
  if (text.some((code) => code < 0x09)) {
    return isString
      ? 'binary data in a string; read a DER file as bytes'
      : `${input.length} bytes of other binary data`;
  }
  const whole = asString(text);
  const lookalike = LOOKALIKES.find(([pattern]) => pattern.test(whole));
  if (lookalike) return lookalike[1];
  const digits = whole.replace(/^\w+=(?![=\s]|$)|[\s"'=]/g, '').length;
  const encoded = nameRawKey((3 * digits) >> 2, lengths);
  return encoded ? `base64 of ${encoded}` : 'text with no key in it';
}
