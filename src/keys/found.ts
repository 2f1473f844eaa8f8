// What a scan lists.
import { KemError } from '../base/errors.js';
import type { SchemeInfo } from '../core/types.js';
import type { KeyParts } from '../formats/containers.js';
import type { KeyFormat } from './algorithms.js';

export type Role = 'public' | 'secret';

/** What a caller may be looking for. */
export type Kind = Role | 'encrypted' | 'certificate';

export interface FoundKey {
  /** As a row spells it, or else as the file does. */
  readonly scheme: string;
  /** The `alg` of a JWK, if it is one of the scheme's other names. */
  readonly alg?: string | undefined;
  /** Left until the key is chosen, since the layout may depend on the scheme's lengths. */
  read(scheme: SchemeInfo): KeyParts;
}

/** One thing in the input. */
export interface Found {
  /** Completes "got …". It is short and holds no key material. */
  readonly description: string;
  readonly format?: KeyFormat;
  readonly kind?: Kind | undefined;
  /** Every key has one, even a key of an algorithm that we can only name. */
  readonly role?: Role;
  readonly key?: FoundKey;
  /** The whole of a certificate or an encrypted key. */
  readonly bytes?: Uint8Array;
  /** Why it cannot be read. This stops only a caller who may have meant it. */
  readonly damage?: KemError;
}

export const ENCRYPTED_KEY: Found = {
  description: 'an encrypted secret key',
  kind: 'encrypted',
  role: 'secret',
};
export const CERTIFICATE: Found = { description: 'an X.509 certificate', kind: 'certificate' };
export const CERTIFICATE_REQUEST: Found = { description: 'a certificate request' };
export const AGE_FILE: Found = { description: 'an age file, which holds encrypted data' };
export const UNKNOWN_WORD: Found = { description: 'a long word that may be a damaged key' };

export function foreignKey(role: Role, algorithmName: string): Found {
  return { description: `a ${role} key for ${algorithmName}`, role };
}

export function foundKey(role: Role, key: FoundKey): Found {
  return { ...foreignKey(role, key.scheme), kind: role, key };
}

export function damaged(kind: Kind | undefined, damage: unknown): Found {
  if (!(damage instanceof KemError)) throw damage;
  if (kind === 'certificate') return { ...CERTIFICATE, damage };
  if (kind === 'encrypted') return { ...ENCRYPTED_KEY, damage };
  return { description: 'a damaged key', kind, role: kind, damage };
}
