// What WebCrypto asks of a JSON Web Key, beyond its key material.
import { failure } from './errors.js';
import { isObject, mistyped, toList, viewOf } from './idl.js';
import type { ModernJsonWebKey } from './types.js';

/** Copies the members that matter, converted as Web IDL does. */
export function toJwk(value: unknown): ModernJsonWebKey {
  const members = value ?? {};
  if (!isObject(members) || viewOf(members)) throw mistyped('A JWK', 'a plain object', value);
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

function demand(holds: boolean, member: string, what: string): void {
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
