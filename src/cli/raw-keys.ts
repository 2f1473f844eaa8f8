// Keys with no container, as bytes or hex, for the tools that read no key file.
import type { Kem, SecretKey } from '../entries/index.js';
import { writePublicKey, writeSecretKey } from '../entries/keys.js';
import { malformed } from '../formats/malformed.js';
import { withScratch } from '../formats/scratch.js';
import { formatsOf, storesSeed } from '../keys/algorithms.js';
import { toAscii } from '../keys/text.js';

export const RAW_FORMATS = ['raw', 'hex'] as const;
export type RawFormat = (typeof RAW_FORMATS)[number];

/** The seed where the scheme's files hold one, since that is what Go and pyca take. */
export function rawSecret(kem: Kem, key: SecretKey): Uint8Array {
  return (storesSeed(kem) && key.exportSeed()) || key.export();
}

export function writeRaw(bytes: Uint8Array, format: RawFormat): Uint8Array | string {
  return format === 'raw' ? bytes : `${Buffer.from(bytes).toString('hex')}\n`;
}

/** Gives `undefined` for other text, which must not pass for a seed because it has the length. */
function decode(file: Buffer): [Buffer, RawFormat] | undefined {
  // These are ASCII, and the zeros and marks of UTF-16 and UTF-8.
  if (/[^ -~\s\0\xfe\xff\xef\xbb\xbf]/.test(file.toString('latin1'))) return [file, 'raw'];
  const text = withScratch((scratch) => Buffer.from(toAscii(file, scratch)).toString());
  const digits = text.replace(/^\s*#.*|^\s*0x|[\s:"']/gim, '');
  if (!/^[\da-f]+$/i.test(digits)) return undefined;
  if (digits.length % 2) throw malformed('a key in hex', 'an odd number of digits');
  return [Buffer.from(digits, 'hex'), 'hex'];
}

/** Turns a raw or hex key into a key file. Gives `undefined` if it may be a key file already. */
export function readRaw(kem: Kem, file: Buffer, mayBeSecret: boolean) {
  const [bytes, format] = decode(file) ?? [];
  if (!bytes || !format) return undefined;
  const { publicKey, secretKey, seed } = kem.lengths;
  const secretSizes = [...new Set([storesSeed(kem) ? seed : secretKey, secretKey])];
  // Any 32 bytes make a seed, so someone's public X25519 key or a fingerprint would pass for one.
  const sizes = mayBeSecret ? [publicKey, ...secretSizes] : [publicKey];
  if (!sizes.includes(bytes.length)) {
    if (format === 'raw' && !secretSizes.includes(bytes.length)) return undefined;
    const expected = `${sizes.join(' or ')} bytes as a ${mayBeSecret ? '' : 'public '}key`;
    throw malformed(`${expected} for ${kem.name}`, `${bytes.length}`);
  }
  const container = formatsOf(kem).includes('pem') ? 'pem' : 'jwk';
  const written =
    bytes.length === publicKey
      ? writePublicKey(kem, bytes, container)
      : writeSecretKey(kem, kem.importSecretKey(bytes), container);
  return {
    bytes: Buffer.from(typeof written === 'string' ? written : JSON.stringify(written)),
    format,
  };
}
