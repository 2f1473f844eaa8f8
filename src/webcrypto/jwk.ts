// JSON Web Keys, as strictly as the draft reads them; lattice-kem/keys forgives more.
import { asBytes } from '../base/bytes.js';
import { asString } from '../formats/ascii.js';
import { decodeBase64, encodeBase64 } from '../formats/base64.js';
import type { Scratch } from '../formats/scratch.js';
import { failure } from './errors.js';
import { isObject, mistyped, toList } from './idl.js';
import type { ModernJsonWebKey } from './types.js';

/** Copies the members that matter, converted as Web IDL does. */
export function toJwk(value: unknown): ModernJsonWebKey {
  const members = value ?? {};
  if (!isObject(members) || asBytes(members)) throw mistyped('A JWK', 'a plain object', value);
  const { ext, key_ops } = members;
  const jwk: ModernJsonWebKey = {};
  if (ext !== undefined) jwk.ext = !!ext;
  if (key_ops !== undefined) jwk.key_ops = toList(key_ops, 'key_ops').map(String);
  for (const name of ['kty', 'alg', 'use', 'pub', 'priv'] as const) {
    const member = members[name];
    if (member !== undefined) jwk[name] = `${member}`;
  }
  return jwk;
}

function demand(holds: unknown, member: string, what: string): asserts holds {
  if (!holds) throw failure('DataError', `The JWK's "${member}" must ${what}`);
}

export function checkJwk(
  { kty, alg, use = 'enc', key_ops, ext }: ModernJsonWebKey,
  name: string,
  extractable: boolean,
  usages: readonly string[],
): void {
  demand(kty === 'AKP', 'kty', 'be "AKP"');
  demand(alg === name, 'alg', `be "${name}"`);
  demand(use === 'enc' || usages.length === 0, 'use', 'be "enc"');
  if (key_ops) {
    demand(new Set(key_ops).size === key_ops.length, 'key_ops', 'have no repeats');
    const holdsAll = usages.every((usage) => key_ops.includes(usage));
    demand(holdsAll, 'key_ops', 'hold every usage asked for');
  }
  demand(ext !== false || !extractable, 'ext', 'not be false for an extractable key');
}

export function readMember(jwk: ModernJsonWebKey, member: 'pub' | 'priv', scratch: Scratch) {
  const text = jwk[member];
  demand(text !== undefined, member, 'be present');
  // What is not ASCII becomes a byte that is not base64.
  const codes = Uint8Array.from(text, (letter) => Math.min(letter.charCodeAt(0), 0xff));
  const bytes = decodeBase64(scratch.adopt(codes), 'base64url', scratch);
  demand(bytes, member, 'be base64url');
  return bytes;
}

export function writeMember(bytes: Uint8Array, scratch: Scratch): string {
  return asString(encodeBase64(bytes, 'base64url', scratch));
}
