// Opens a key file of any scheme, kind and format.
import { type Kem, KemError, loadKem, type SecretKey } from '../entries/index.js';
import {
  type KeyFormat,
  readCertificateKey,
  readPublicKey,
  readSecretKey,
} from '../entries/keys.js';
import { withScratch } from '../formats/scratch.js';
import { identifyFound } from '../keys/identify.js';
import { decryptPkcs8, findEncrypted } from '../keys/passphrase.js';
import { LARGEST_INPUT, scan } from '../keys/scan.js';
import { nameOf, readUpTo } from './files.js';
import { existingPassphrase } from './prompt.js';
import { warn } from './report.js';

export interface KeyFile {
  readonly kem: Kem;
  readonly format: KeyFormat;
  readonly encrypted: boolean;
  readonly publicKey: Uint8Array;
  readonly secretKey?: SecretKey;
}

async function parse(bytes: Uint8Array): Promise<KeyFile> {
  const file = withScratch((scratch) => identifyFound(scan(bytes, scratch)));
  const { format } = file;
  if (file.kind === 'encrypted') {
    const plain = await decryptPkcs8(
      findEncrypted(bytes, 'any scheme'),
      await existingPassphrase(),
    );
    return { ...(await parse(plain)), format, encrypted: true };
  }
  const kem = await loadKem(file.scheme);
  const common = { kem, format, encrypted: false };
  if (file.kind === 'secret') {
    const secretKey = readSecretKey(kem, bytes);
    return { ...common, secretKey, publicKey: kem.getPublicKey(secretKey) };
  }
  if (file.kind === 'public') return { ...common, publicKey: readPublicKey(kem, bytes).export() };
  const publicKey = readCertificateKey(kem, bytes).export();
  warn('this key is from a certificate, which was not verified');
  return { ...common, publicKey };
}

export async function openKeyFile(path: string): Promise<KeyFile> {
  const bytes = await readUpTo(path, LARGEST_INPUT);
  if (!bytes) throw new Error(`${nameOf(path)}: Expected a key file of at most 1 MB, got more`);
  return parse(bytes).catch((error: unknown) => {
    throw error instanceof KemError ? new Error(`${nameOf(path)}: ${error.message}`) : error;
  });
}
