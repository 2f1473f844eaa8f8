// Turns a passphrase into an AES key, on the platform's PBKDF2.
import { contentOf } from '../base/arguments.js';
import { KemError } from '../base/errors.js';
import { nodeCrypto } from '../base/platform/node.js';
import { requireSubtle } from '../base/platform/subtle.js';
import type { OwnedBytes } from '../base/types.js';
import { fillRandom } from '../core/random.js';

export const SALT_BYTES = 16;
/** A file names its own cost, so without a limit it could hold a thread for hours. */
const MOST_ROUNDS = 10_000_000;

export interface Derivation {
  /** WebCrypto's name, or else that of node:crypto. */
  readonly hash: string;
  readonly rounds: number;
  readonly salt: OwnedBytes;
  readonly keyBytes: number;
}

export const subtle = () => requireSubtle('A key under a passphrase');

export function randomBytes(length: number): OwnedBytes {
  const bytes = new Uint8Array(length);
  fillRandom(bytes);
  return bytes;
}

export function checkRounds({ rounds }: Derivation): void {
  if (rounds <= MOST_ROUNDS) return;
  throw new KemError(
    'ERR_PARAMETERS_TOO_LARGE',
    `Expected a key encrypted with at most 10 million rounds of PBKDF2, got ${rounds.toPrecision(3)}`,
  );
}

async function stretch(secret: OwnedBytes, { hash, rounds, salt, keyBytes }: Derivation) {
  if (hash.startsWith('SHA-')) {
    const base = await subtle().importKey('raw', secret, 'PBKDF2', false, ['deriveBits']);
    const parameters = { name: 'PBKDF2', hash, salt, iterations: rounds };
    return new Uint8Array(await subtle().deriveBits(parameters, base, 8 * keyBytes));
  }
  const node = nodeCrypto();
  if (!node) {
    const message = `The key was encrypted with the hash ${hash}, which this runtime lacks`;
    throw new KemError('ERR_ENCRYPTED_KEY', message);
  }
  return new Promise<OwnedBytes>((resolve, reject) =>
    node.pbkdf2(secret, salt, rounds, keyBytes, hash, (error, bytes) =>
      error ? reject(error) : resolve(bytes as OwnedBytes),
    ),
  );
}

export async function deriveKey(
  passphrase: string,
  derivation: Derivation,
  cipher: 'AES-CBC' | 'AES-KW',
): Promise<CryptoKey> {
  const secret = contentOf(passphrase, 'The passphrase') as OwnedBytes;
  const usages: KeyUsage[] =
    cipher === 'AES-KW' ? ['wrapKey', 'unwrapKey'] : ['encrypt', 'decrypt'];
  let bytes: OwnedBytes | undefined;
  try {
    bytes = await stretch(secret, derivation);
    return await subtle().importKey('raw', bytes, cipher, false, usages);
  } catch (error) {
    if (error instanceof KemError) throw error;
    // Chromium has no AES-192, and Cloudflare Workers limit the rounds.
    const { hash, rounds, keyBytes } = derivation;
    throw new KemError(
      'ERR_BACKEND_UNAVAILABLE',
      `This runtime refused ${cipher.replace('-', `-${8 * keyBytes}-`)}, or PBKDF2 with ${rounds} rounds of ${hash}`,
      { cause: error },
    );
  } finally {
    secret.fill(0);
    bytes?.fill(0);
  }
}
