import { KemError } from '../errors.js';
import type { KeyAlgorithm } from './algorithms.js';

export type Role = 'public' | 'secret';

/** The parts of a key as a file holds them. A public key has only the first. */
export interface KeyParts {
  readonly publicKey?: Uint8Array | undefined;
  readonly seed?: Uint8Array | undefined;
  readonly expanded?: Uint8Array | undefined;
}

/** One thing in the input. Only a key of a scheme that we have comes with `key`. */
export interface Found {
  /** Completes "got …". It is short and holds no key material. */
  readonly description: string;
  readonly encrypted?: true;
  readonly key?: KeyParts & { readonly algorithm: KeyAlgorithm; readonly role: Role };
}

export const ENCRYPTED_KEY: Found = { description: 'an encrypted secret key', encrypted: true };
export const CERTIFICATE: Found = { description: 'an X.509 certificate' };
export const CERTIFICATE_REQUEST: Found = { description: 'a certificate request' };

export function foreignKey(role: Role, algorithmName: string): Found {
  return { description: `a ${role} key for ${algorithmName}` };
}

export function foundKey(role: Role, algorithm: KeyAlgorithm, parts: KeyParts): Found {
  return { ...foreignKey(role, algorithm.name), key: { ...parts, algorithm, role } };
}

export function malformed(expected: string, got: string): KemError {
  return new KemError('ERR_INVALID_ENCODING', `Expected ${expected}, got ${got}`);
}
