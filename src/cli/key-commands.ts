// keygen, pubkey, inspect and convert.

import { quote } from '../base/errors.js';
import { type Kem, type KemName, loadKem, type SecretKey } from '../entries/index.js';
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
import { type Command, type Options, required } from './command.js';
import { checkCreatable, print, printJson, writeSecret } from './files.js';
import { openKeyFile } from './key-file.js';
import { newPassphrase } from './prompt.js';
import { UsageError, warn } from './report.js';
import { table } from './table.js';

/** The format that the options ask for, if they do. */
function requestedFormat({ format, passphrase }: Options): KeyFormat | undefined {
  const known = KEY_FORMATS.find((name) => name === format?.toLowerCase());
  if (format !== undefined && !known) {
    throw new UsageError(`--format must be one of ${KEY_FORMATS.join(', ')}, got ${quote(format)}`);
  }
  if (!passphrase) return known;
  if (!known || known === 'pem') return 'pem';
  throw new UsageError(`--passphrase needs the format pem, got ${known}`);
}

function checkFormat(kem: Kem, format: KeyFormat, { passphrase }: Options): void {
  const formats = formatsOf(kem);
  if (formats.includes(format)) return;
  const wanted = passphrase ? 'pem, which a passphrase needs' : format;
  throw new UsageError(`${kem.name} keys are written as ${formats.join(' or ')}, not as ${wanted}`);
}

function asFile(written: string | Uint8Array | Jwk): string | Uint8Array {
  if (written instanceof Uint8Array) return written;
  return `${typeof written === 'string' ? written.trimEnd() : JSON.stringify(written)}\n`;
}

async function secretFile(kem: Kem, key: SecretKey, format: KeyFormat, { passphrase }: Options) {
  if (passphrase) return encryptSecretKey(kem, key, await newPassphrase());
  return asFile(writeSecretKey(kem, key, format));
}

export const keygen: Command = {
  options: ['output', 'scheme', 'format', 'passphrase'],
  async run(options) {
    const path = required(options.output, 'keygen', '-o FILE');
    const requested = requestedFormat(options);
    // The library's refusal would name an option that the command lacks.
    const kem = await loadKem((options.scheme ?? 'X-Wing') as KemName, { allowInsecure: true });
    if (kem.status === 'insecure') throw new UsageError(`${kem.name} is meant to be broken`);
    const [usual] = formatsOf(kem);
    if (!usual) throw new UsageError(`${kem.name} keys are single-use, so they have no key files`);
    const format = requested ?? usual;
    checkFormat(kem, format, options);
    checkCreatable(path);
    const objection = longTermObjection(kem);
    if (objection) warn(`${kem.name} is unfit for a long-term key: ${objection}`);
    else if (kem.status !== 'standard') warn(`${kem.name} is for research, not for real data`);

    const { publicKey, secretKey } = kem.generateKeyPair();
    await writeSecret(path, await secretFile(kem, secretKey, format, options));
    if (path === '-') return;
    await print(asFile(writePublicKey(kem, publicKey, format === 'der' ? 'pem' : format)));
  },
};

export const pubkey: Command = {
  options: ['format'],
  operand: 'FILE',
  async run(options, path) {
    const requested = requestedFormat(options);
    const file = await openKeyFile(path);
    const format = requested ?? (file.format === 'der' ? 'pem' : file.format);
    checkFormat(file.kem, format, options);
    await print(asFile(writePublicKey(file.kem, file.publicKey, format)));
  },
};

export const inspect: Command = {
  options: ['json'],
  operand: 'FILE',
  async run({ json }, path) {
    const { kem, format, encrypted, publicKey, secretKey } = await openKeyFile(path);
    const facts = {
      scheme: kem.name,
      status: kem.status,
      kind: secretKey ? 'secret' : 'public',
      format,
      encrypted,
      fingerprint: await fingerprint(publicKey),
    };
    await (json ? printJson(facts) : print(table(Object.entries(facts))));
  },
};

export const convert: Command = {
  options: ['format', 'output', 'passphrase'],
  operand: 'FILE',
  async run(options, path) {
    const format = requestedFormat(options);
    if (!format) throw new UsageError('convert needs --format FORMAT or --passphrase');
    const output = required(options.output ?? '-', 'convert', 'a FILE after -o');
    checkCreatable(output);
    const { kem, publicKey, secretKey, encrypted } = await openKeyFile(path);
    checkFormat(kem, format, options);
    if (secretKey) {
      const file = await secretFile(kem, secretKey, format, options);
      if (encrypted && !options.passphrase) warn('the converted key has no passphrase');
      return writeSecret(output, file);
    }
    if (options.passphrase)
      throw new UsageError('--passphrase needs a secret key, got a public one');
    const file = asFile(writePublicKey(kem, publicKey, format));
    return output === '-' ? print(file) : writeSecret(output, file);
  },
};
