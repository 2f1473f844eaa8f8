// keygen, pubkey, inspect and convert.
import { quote } from '../base/errors.js';
import type { Kem, SecretKey } from '../entries/index.js';
import {
  encryptSecretKey,
  fingerprint,
  type Jwk,
  type KeyFormat,
  writePublicKey,
  writeSecretKey,
} from '../entries/keys.js';
import { longTermObjection } from '../families/uses.js';
import { formatsOf, KEY_FORMATS } from '../keys/algorithms.js';
import { type Command, type Options, outputOf, required } from './command.js';
import { print, printJson, writeSecret, writeWhole } from './files.js';
import { type KeyFile, loadNamed, openKeyFile } from './key-file.js';
import { newPassphrase } from './prompt.js';
import { RAW_FORMATS, rawSecret, writeRaw } from './raw-keys.js';
import { UsageError, warn } from './report.js';
import { table } from './table.js';

const FORMATS = [...KEY_FORMATS, ...RAW_FORMATS];
type Format = (typeof FORMATS)[number];
type Key = Omit<KeyFile, 'format'>;

/** A public key that goes to standard output unasked is text. */
const AS_TEXT: Partial<Record<Format, Format>> = { der: 'pem', raw: 'hex' };

/** The format that the options ask for, if they do. */
function requestedFormat({ format }: Options): Format | undefined {
  const known = FORMATS.find((name) => name === format?.toLowerCase());
  if (format === undefined || known) return known;
  throw new UsageError(`--format must be one of ${FORMATS.join(', ')}, got ${quote(format)}`);
}

/** Checks the requested format. Without one, and under a passphrase, it is the scheme's usual one. */
function formatFor(kem: Kem, requested: Format | undefined, { passphrase }: Options): Format {
  const formats = [...formatsOf(kem), ...RAW_FORMATS];
  const usual = formats[0] as KeyFormat;
  if (!requested || requested === usual) return usual;
  if (passphrase) throw new UsageError(`--passphrase needs the format ${usual}, got ${requested}`);
  if (formats.includes(requested)) return requested;
  throw new UsageError(
    `${kem.name} keys are written as ${formats.join(', ')}, not as ${requested}`,
  );
}

function asFile(written: string | Uint8Array | Jwk): string | Uint8Array {
  if (written instanceof Uint8Array) return written;
  return `${typeof written === 'string' ? written.trimEnd() : JSON.stringify(written)}\n`;
}

function publicFile({ kem, publicKey, alg }: Key, format: Format): string | Uint8Array {
  if (format === 'raw' || format === 'hex') return writeRaw(publicKey, format);
  return asFile(writePublicKey(kem, publicKey, format, format === 'jwk' ? { alg } : {}));
}

async function secretFile(key: Key, format: Format, { passphrase }: Options) {
  const { kem, alg, encrypted } = key;
  const secretKey = key.secretKey as SecretKey;
  if (passphrase) {
    return asFile(await encryptSecretKey(kem, secretKey, await newPassphrase(encrypted)));
  }
  if (encrypted) warn('the converted key has no passphrase');
  if (format === 'raw' || format === 'hex') return writeRaw(rawSecret(kem, secretKey), format);
  return asFile(writeSecretKey(kem, secretKey, format, format === 'jwk' ? { alg } : {}));
}

export const keygen: Command = {
  options: ['output', 'scheme', 'format', 'passphrase'],
  async run(options) {
    required(options.output, 'keygen', '-o FILE');
    const requested = requestedFormat(options);
    const kem = await loadNamed(options.scheme ?? 'X-Wing');
    const format = formatFor(kem, requested, options);
    const path = outputOf(options);
    const objection = longTermObjection(kem);
    if (objection) warn(`${kem.name} is unfit for a long-term key: ${objection}`);
    else if (kem.status !== 'standard') warn(`${kem.name} is for research, not for real data`);

    const key = { kem, encrypted: false, ...kem.generateKeyPair() };
    await writeSecret(path, await secretFile(key, format, options));
    if (path !== '-') await print(publicFile(key, AS_TEXT[format] ?? format));
  },
};

export const pubkey: Command = {
  options: ['format', 'output', 'scheme'],
  operand: 'FILE',
  async run(options, path) {
    const requested = requestedFormat(options);
    const output = outputOf(options);
    const key = await openKeyFile(path, options);
    const format = formatFor(key.kem, requested ?? AS_TEXT[key.format] ?? key.format, options);
    await writeWhole(output, publicFile(key, format));
  },
};

export const inspect: Command = {
  options: ['json', 'scheme'],
  operand: 'FILE',
  async run(options, path) {
    const { kem, format, encrypted, publicKey, secretKey } = await openKeyFile(path, options);
    const facts = {
      scheme: kem.name,
      status: kem.status,
      kind: secretKey ? 'secret' : 'public',
      format,
      encrypted,
      fingerprint: await fingerprint(kem.importPublicKey(publicKey)),
    };
    await (options.json ? printJson(facts) : print(table(Object.entries(facts))));
  },
};

export const convert: Command = {
  options: ['format', 'output', 'passphrase', 'scheme'],
  operand: 'FILE',
  async run(options, path) {
    const requested = requestedFormat(options);
    if (!requested && !options.passphrase) {
      throw new UsageError('convert needs --format FORMAT or --passphrase');
    }
    const output = outputOf(options);
    const key = await openKeyFile(path, options);
    const format = formatFor(key.kem, requested, options);
    if (key.secretKey) return writeSecret(output, await secretFile(key, format, options));
    if (!options.passphrase) return writeWhole(output, publicFile(key, format));
    throw new UsageError('--passphrase needs a secret key, got a public one');
  },
};
