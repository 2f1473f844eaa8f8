import { KemError } from '../base/errors.js';
import type { SchemeInfo } from '../core/types.js';
import type { Element } from './der.js';

export type Role = 'public' | 'secret';

/** What a caller may be looking for. */
export type Kind = Role | 'encrypted' | 'certificate';

/** The parts of a key as a file holds them. A public key has only the first. */
export interface KeyParts {
  readonly publicKey?: Uint8Array | undefined;
  readonly seed?: Uint8Array | undefined;
  /** What `SecretKey.export()` gives. */
  readonly expanded?: Uint8Array | undefined;
}

export interface FoundKey {
  /** As a row spells it, or else as the file does. */
  readonly scheme: string;
  /** Left until the key is chosen, since the layout may depend on the scheme's lengths. */
  read(scheme: SchemeInfo): KeyParts;
}

/** One thing in the input. */
export interface Found {
  /** Completes "got …". It is short and holds no key material. */
  readonly description: string;
  readonly kind?: Kind;
  readonly key?: FoundKey;
  /** The two fields of an encrypted PKCS#8 key, or the three of a certificate. */
  readonly fields?: readonly Element[];
}

export const ENCRYPTED_KEY: Found = { description: 'an encrypted secret key', kind: 'encrypted' };
export const CERTIFICATE: Found = { description: 'an X.509 certificate', kind: 'certificate' };
export const CERTIFICATE_REQUEST: Found = { description: 'a certificate request' };

export function foreignKey(role: Role, algorithmName: string): Found {
  return { description: `a ${role} key for ${algorithmName}` };
}

export function foundKey(role: Role, scheme: string, read: FoundKey['read']): Found {
  return { ...foreignKey(role, scheme), kind: role, key: { scheme, read } };
}

export function malformed(expected: string, got: string): KemError {
  return new KemError('ERR_INVALID_ENCODING', `Expected ${expected}, got ${got}`);
}
