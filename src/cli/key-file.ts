// Opens a key file of any scheme, kind and format.
import { equalBytes } from '../base/bytes.js';
import { type Kem, KemError, type KemName, loadKem, type SecretKey } from '../entries/index.js';
import {
  type KeyFormat,
  readCertificateKey,
  readPublicKey,
  readSecretKey,
} from '../entries/keys.js';
import { malformed } from '../formats/malformed.js';
import { withScratch } from '../formats/scratch.js';
import { formatsOf } from '../keys/algorithms.js';
import { openCertificate } from '../keys/certificate.js';
import { AGE_FILE, type Kind } from '../keys/found.js';
import { identifyFound } from '../keys/identify.js';
import { publicHalf } from '../keys/list.js';
import { findLocked, unlock } from '../keys/passphrase.js';
import { LARGEST_INPUT, scan } from '../keys/scan.js';
import { describe } from '../keys/select.js';
import { Input } from './input.js';
import { existingPassphrase } from './prompt.js';
import { type RawFormat, readRaw } from './raw-keys.js';
import { about, UsageError, warn } from './report.js';

export interface KeyRequest {
  /** What `--scheme` names. Only with it are raw and hex keys read. */
  readonly scheme?: string | undefined;
  /** A key to decrypt with may share its file with those of peers, and no other key may. */
  readonly use?: 'encrypt' | 'decrypt';
  /** What the command will read with the key. */
  readonly data?: Input;
}

/** A key file that has been read but not opened. */
export interface KeyText {
  readonly name: string;
  readonly bytes: Uint8Array;
  /** Says what it was, if it has been put in a container. */
  readonly format?: RawFormat;
}

export interface KeyFile {
  readonly kem: Kem;
  readonly format: KeyFormat | RawFormat;
  /** The name that a JWK gave its scheme, if it is not the usual one. */
  readonly alg?: string | undefined;
  readonly encrypted: boolean;
  readonly publicKey: Uint8Array;
  readonly secretKey?: SecretKey;
}

/** Loads a scheme whose keys can be stored. */
export async function loadNamed(scheme: string): Promise<Kem> {
  // The library's refusal would name an option that the command lacks.
  const kem = await loadKem(scheme as KemName, { allowInsecure: true });
  if (kem.status === 'insecure') throw new UsageError(`${kem.name} is meant to be broken`);
  if (formatsOf(kem).length > 0) return kem;
  throw new UsageError(`${kem.name} keys are single-use, so they have no key files`);
}

export async function readKeyText(path: string, request: KeyRequest, limit = LARGEST_INPUT) {
  const kem = request.scheme === undefined ? undefined : await loadNamed(request.scheme);
  const input = new Input(path);
  const { name } = input;
  return about(name, async (): Promise<KeyText> => {
    if (await input.isAgeFile()) throw malformed('a key', AGE_FILE.description);
    const bytes = await input.readUpTo(limit);
    if (!bytes) throw malformed(`a key file of at most ${limit >> 20} MB`, 'more');
    return { name, bytes, ...(kem && readRaw(kem, bytes, request.use !== 'encrypt')) };
  });
}

export function holds({ bytes }: KeyText, wanted: Kind): boolean {
  const found = withScratch((scratch) => scan(bytes, scratch, undefined, bytes.length));
  return found.some(({ kind }) => kind === wanted);
}

/** Asks for the passphrase, and gives the key file that was under it. */
export async function unlockText({ name, bytes }: KeyText, data?: Input): Promise<Uint8Array> {
  const locked = findLocked(bytes, 'any scheme');
  const passphrase = await existingPassphrase(name, data);
  const plain = await unlock(locked, passphrase);
  if (passphrase.includes('\ufffd')) {
    warn(
      `${name} was locked with bytes that are not UTF-8, so many other passphrases open it; lock it again with convert --passphrase`,
    );
  }
  return plain;
}

/** Refuses a file in which a second key might be the one that was meant. */
function checkAlone(bytes: Uint8Array, { kem, publicKey, encrypted }: KeyFile): void {
  withScratch((scratch) => {
    const others = scan(bytes, scratch).filter((thing) => {
      if (thing.kind === 'encrypted') return !encrypted;
      // A chain of certificates and a .env file hold signing keys, which nobody could mean.
      const opened = openCertificate(thing);
      if (!opened.key && !opened.damage && thing.role !== 'public') return false;
      const half = publicHalf(kem, opened, scratch);
      return !half || !equalBytes(half, publicKey);
    });
    if (others.length === 0) return;
    const message = `Expected one key, got one for ${kem.name} and also ${describe(others)}`;
    throw new KemError('ERR_INVALID_KEY', `${message}; give a file with only the one to use`);
  });
}

async function parse(text: KeyText, data: Input | undefined): Promise<KeyFile> {
  const { name, bytes } = text;
  const file = withScratch((scratch) => identifyFound(scan(bytes, scratch)));
  const format = text.format ?? file.format;
  if (file.kind === 'encrypted') {
    const inner = await parse({ name, bytes: await unlockText(text, data) }, data);
    return { ...inner, format, encrypted: true };
  }
  const kem = await loadKem(file.scheme);
  const common = { kem, format, alg: file.alg, encrypted: false };
  if (file.kind === 'secret') {
    const secretKey = readSecretKey(kem, bytes);
    return { ...common, secretKey, publicKey: kem.getPublicKey(secretKey) };
  }
  if (file.kind === 'public') return { ...common, publicKey: readPublicKey(kem, bytes).export() };
  const publicKey = readCertificateKey(kem, bytes).export();
  warn('this key is from a certificate, which was not verified');
  return { ...common, publicKey };
}

export async function openKeyText(text: KeyText, { scheme, use, data }: KeyRequest) {
  const wanted = scheme === undefined ? undefined : (await loadNamed(scheme)).name;
  return about(text.name, async () => {
    const file = await parse(text, data);
    const { name } = file.kem;
    if (wanted && wanted !== name) throw malformed(`a key for ${wanted}`, `one for ${name}`);
    if (use !== 'decrypt') checkAlone(text.bytes, file);
    else if (!file.secretKey) throw malformed('a secret key', 'a public one');
    return file;
  });
}

export async function openKeyFile(path: string, request: KeyRequest): Promise<KeyFile> {
  return openKeyText(await readKeyText(path, request), request);
}
