import { asBytes } from '../bytes.js';
import { describeType, KemError, quote } from '../errors.js';
import type { Bytes, Kem, OwnedBytes, PublicKey, SecretKey } from '../types.js';
import { algorithmOf } from './algorithms.js';
import { writePkcs8, writeSpki } from './containers.js';
import { type Jwk, writeJwk } from './jwk.js';
import { writePem } from './pem.js';
import { withScratch } from './scratch.js';

/** What each format gives. */
interface Written {
  pem: string;
  der: OwnedBytes;
  jwk: Jwk;
}

export type KeyFormat = keyof Written;

export interface WriteSecretKeyOptions {
  /**
   * What an ML-KEM key's PKCS#8 holds. The default is `'seed'`, or `'expanded'` for a key without
   * one. JWKs and X-Wing keys always hold the seed.
   */
  form?: 'seed' | 'expanded' | 'both' | undefined;
}

function checkChoice(label: string, value: unknown, choices: readonly string[]): void {
  if (choices.includes(value as string)) return;
  // A long string here is probably a key in the wrong place.
  const got = typeof value === 'string' && value.length > 16 ? 'a long string' : quote(value);
  throw new KemError(
    'ERR_INVALID_OPTION',
    `Expected ${choices.map(quote).join(' or ')} as the ${label}, got ${got}`,
  );
}

function checkFormat(format: unknown): void {
  checkChoice('format', format, ['pem', 'der', 'jwk']);
}

function requestedForm(options: WriteSecretKeyOptions | undefined): WriteSecretKeyOptions['form'] {
  if (options === undefined) return undefined;
  if (typeof options !== 'object' || options === null) {
    throw new KemError(
      'ERR_INVALID_TYPE',
      `Expected options such as { form: 'both' }, got ${describeType(options)}`,
    );
  }
  // Someone who passes node:crypto's `passphrase` must not get a plain key in silence.
  for (const name of Object.keys(options)) checkChoice('option', name, ['form']);
  const { form } = options;
  if (form !== undefined) checkChoice('form', form, ['seed', 'expanded', 'both']);
  return form;
}

/** Writes an ML-KEM or X-Wing public key as SPKI (`'pem'`, `'der'`) or as a JWK. */
export function writePublicKey<Format extends KeyFormat>(
  kem: Kem,
  key: Bytes | PublicKey,
  format: Format,
): Written[Format] {
  const algorithm = algorithmOf(kem);
  checkFormat(format);
  return withScratch((scratch) => {
    // Lengths do not tell schemes apart, but the Kem refuses a key that is invalid or not its own.
    scratch.adopt(kem.encapsulate(key).sharedSecret);
    const bytes = asBytes(key) ?? (key as PublicKey).export();
    if (format === 'jwk') return writeJwk(algorithm, bytes, undefined, scratch);
    const der = writeSpki(algorithm, bytes);
    return format === 'der' ? der : writePem('public', der, scratch);
  }) as Written[Format];
}

/** Writes an ML-KEM or X-Wing secret key, unencrypted, as PKCS#8 (`'pem'`, `'der'`) or as a JWK. */
export function writeSecretKey<Format extends KeyFormat>(
  kem: Kem,
  key: SecretKey,
  format: Format,
  options?: WriteSecretKeyOptions,
): Written[Format] {
  const algorithm = algorithmOf(kem);
  checkFormat(format);
  const requested = requestedForm(options);
  const seedOnly = format === 'jwk' || !algorithm.expandable;
  if (seedOnly && requested && requested !== 'seed') {
    throw new KemError(
      'ERR_INVALID_OPTION',
      `Expected the form "seed", the only one for ${format === 'jwk' ? 'a JWK' : kem.name}, got "${requested}"`,
    );
  }
  return withScratch((scratch) => {
    // A seed fits several schemes, but the Kem refuses a key that is not its own. Any ciphertext
    // will do whose X25519 point is not of small order, as zero is.
    scratch.adopt(kem.decapsulate(new Uint8Array(kem.lengths.ciphertext).fill(9), key));
    const kept = scratch.adopt(key.exportSeed());
    const form = requested ?? (kept || seedOnly ? 'seed' : 'expanded');
    const seed = form === 'expanded' ? undefined : kept;
    if (form !== 'expanded' && !seed) {
      throw new KemError(
        'ERR_INVALID_KEY',
        'Expected a secret key that has its seed, got one imported in expanded form; it can be written only in that form, as PEM or DER',
      );
    }
    if (format === 'jwk') {
      const { publicKey, secretKey } = kem.keyPairFromSeed(seed as Uint8Array);
      secretKey.destroy();
      return writeJwk(algorithm, publicKey, seed, scratch);
    }
    const expanded = form === 'seed' ? undefined : scratch.adopt(key.export());
    const der = writePkcs8(algorithm, { seed, expanded }, scratch);
    return format === 'der' ? der : writePem('secret', scratch.adopt(der), scratch);
  }) as Written[Format];
}
