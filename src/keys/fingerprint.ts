import { requireBytes } from '../base/bytes.js';
import { requireSubtle } from '../base/platform/subtle.js';
import type { Bytes } from '../base/types.js';
import { publicStateOf } from '../core/key-objects.js';
import type { PublicKey } from '../core/types.js';
import { asString } from '../formats/ascii.js';
import { malformed } from '../formats/malformed.js';

/** Seeds have 32 or 64 bytes, and every public key has more. */
const LONGEST_SEED = 64;
const BYTES_INSPECTED = 1 << 16;

// With its zeros dropped, as those of UTF-16 must be, a key file matches one of these two. The
// chance that a random key does is under 2^-40. Scanning would put every reader into the bundle.
const TEXT = /[ -~\s]{43}/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: DER is binary.
const SEQUENCE_WITH_OID = /^0.{1,40}0.\x06[\x03-\x0c](`\x86H|\*\x86H|\+\x06\x01|\+ep|\(\x81\x8c)/s;

function rawKey(value: unknown): Uint8Array<ArrayBuffer> {
  const bytes = requireBytes(value, 'publicKey').slice();
  const start = asString(bytes.subarray(0, BYTES_INSPECTED).filter((byte) => byte));
  const isFile = TEXT.test(start) || SEQUENCE_WITH_OID.test(start);
  if (!isFile && bytes.length > LONGEST_SEED) return bytes;
  throw malformed(
    'a raw public key or a PublicKey',
    isFile ? 'text or DER; read a key file with readPublicKey first' : `only ${bytes.length} bytes`,
  );
}

/**
 * SHA-256 of the raw public key, in lower-case hex: the same whatever file the key came in.
 * @throws {KemError} `ERR_INVALID_ENCODING` for the bytes of a key file or of a seed.
 */
export async function fingerprint(publicKey: Bytes | PublicKey): Promise<string> {
  const bytes = publicStateOf(publicKey)?.bytes.slice() ?? rawKey(publicKey);
  const digest = new Uint8Array(await requireSubtle('fingerprint').digest('SHA-256', bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, '0')).join('');
}
