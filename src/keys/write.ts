import { checkChoice, checkOptions } from '../base/arguments.js';
import { KemError, wrongType } from '../base/errors.js';
import type { Bytes, OwnedBytes } from '../base/types.js';
import { publicStateOf } from '../core/key-objects.js';
import type { Kem, PublicKey, SecretKey } from '../core/types.js';
import { usesOf } from '../families/uses.js';
import { writePkcs8, writeSpki } from '../formats/containers.js';
import { type Jwk, writeJwk } from '../formats/jwk.js';
import { writePem } from '../formats/pem.js';
import { withScratch } from '../formats/scratch.js';
import { writeAge } from './age.js';
import {
  type DerEncoding,
  formatsOf,
  KEY_FORMATS,
  type KeyFormat,
  requireStorable,
  storesSeed,
} from './algorithms.js';

/** What each format gives. */
interface Written {
  pem: string;
  der: OwnedBytes;
  jwk: Jwk;
  age: string;
}

export interface WriteKeyOptions {
  /**
   * Another of the scheme's names for a JWK, such as JOSE's `HPKE-9` for X-Wing. A JWK's thumbprint
   * covers its `alg`, so pass the one that the key was read with.
   */
  alg?: string | undefined;
}

export interface WriteSecretKeyOptions extends WriteKeyOptions {
  /**
   * What an ML-KEM key's PKCS#8 holds. The default is `'seed'`, or `'expanded'` for a key without
   * one. Every other scheme and format has one form.
   */
  form?: 'seed' | 'expanded' | 'both' | undefined;
}

function checkFormat(kem: Kem, format: KeyFormat): void {
  requireStorable(kem);
  if (KEY_FORMATS.includes(format)) requireStorable(kem, format);
  else checkChoice('format', format, formatsOf(kem));
}

/** The `alg` to write in a JWK. */
function algFor({ name }: Kem, format: KeyFormat, { alg }: WriteKeyOptions = {}): string {
  const names = usesOf(name).jwkNames ?? [name];
  if (alg === undefined) return names[0] as string;
  checkChoice('format for the option alg', format, ['jwk']);
  checkChoice('alg', alg, names);
  return alg;
}

/** The form to write, unless there is a choice and none was made. */
function formFor(kem: Kem, format: KeyFormat, options: WriteSecretKeyOptions | undefined) {
  const requested = options?.form;
  if (requested !== undefined) checkChoice('form', requested, ['seed', 'expanded', 'both']);
  const hasChoice = usesOf(kem.name).der?.secret === 'choice';
  if (hasChoice && format !== 'jwk') return requested;
  const only = storesSeed(kem) ? 'seed' : 'expanded';
  if (!requested || requested === only) return only;
  throw new KemError(
    'ERR_INVALID_OPTION',
    `Expected the form "${only}", the only one for ${format === 'jwk' ? 'a JWK' : kem.name}, got "${requested}"`,
  );
}

function checkedPublicKey(kem: Kem, key: Bytes | PublicKey): Uint8Array {
  const state = publicStateOf(key);
  if (!state) return kem.importPublicKey(key as Bytes).export();
  if (state.scheme === kem.name) return state.bytes;
  throw new KemError(
    'ERR_INVALID_KEY',
    `Expected a public key for ${kem.name}, got one for ${state.scheme}`,
  );
}

/**
 * Writes a public key as SPKI (`'pem'`, `'der'`), as a JWK or as an age recipient.
 * @throws {KemError} `ERR_UNSUPPORTED_SCHEME` if the scheme lacks the format, `ERR_INVALID_OPTION`
 * for an unknown format or option, and `ERR_INVALID_KEY` for a key of another scheme.
 */
export function writePublicKey<Format extends KeyFormat>(
  kem: Kem,
  key: Bytes | PublicKey,
  format: Format,
  options?: WriteKeyOptions,
): Written[Format] {
  checkFormat(kem, format);
  checkOptions(options, ['alg']);
  const alg = algFor(kem, format, options);
  const bytes = checkedPublicKey(kem, key);
  return withScratch((scratch) => {
    if (format === 'jwk') return writeJwk(alg, bytes, undefined, scratch);
    if (format === 'age') return writeAge('public', bytes, scratch);
    const der = writeSpki((usesOf(kem.name).der as DerEncoding).oid, bytes);
    return format === 'der' ? der : writePem('PUBLIC KEY', der, scratch);
  }) as Written[Format];
}

/**
 * Writes a secret key, unencrypted, as PKCS#8 (`'pem'`, `'der'`), a JWK or an age identity.
 * @throws {KemError} As `writePublicKey`, and `ERR_INVALID_KEY` if the form needs a seed that the
 * key lacks.
 */
export function writeSecretKey<Format extends KeyFormat>(
  kem: Kem,
  key: SecretKey,
  format: Format,
  options?: WriteSecretKeyOptions,
): Written[Format] {
  checkFormat(kem, format);
  checkOptions(options, ['form', 'alg']);
  const alg = algFor(kem, format, options);
  const form = formFor(kem, format, options);
  if (typeof key?.exportSeed !== 'function') {
    throw wrongType('The second argument', 'a SecretKey', key);
  }
  // A seed fits several schemes, but the Kem refuses a key that is not its own.
  const publicKey = kem.getPublicKey(key);
  return withScratch((scratch) => {
    const seed = form === 'expanded' ? undefined : scratch.adopt(key.exportSeed());
    if (form && form !== 'expanded' && !seed) {
      throw new KemError(
        'ERR_INVALID_KEY',
        'Expected a secret key that has its seed, got one imported in expanded form; it can be written only in that form, as PEM or DER',
      );
    }
    const expanded = seed && form !== 'both' ? undefined : scratch.adopt(key.export());
    if (format === 'jwk') return writeJwk(alg, publicKey, seed ?? expanded, scratch);
    if (format === 'age') return writeAge('secret', seed as Uint8Array, scratch);
    const der = writePkcs8(usesOf(kem.name).der as DerEncoding, { seed, expanded }, scratch);
    return format === 'der' ? der : writePem('PRIVATE KEY', scratch.adopt(der), scratch);
  }) as Written[Format];
}
