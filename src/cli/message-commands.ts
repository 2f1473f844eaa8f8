// seal and open: one HPKE message, held in memory so that nothing is written before its tag passes.
import * as hpke from '../entries/hpke.js';
import { type Command, type Options, required } from './command.js';
import { nameOf, print, readUpTo } from './files.js';
import { type KeyFile, openKeyFile } from './key-file.js';
import { UsageError } from './report.js';

const LONGEST_PLAINTEXT = 256 * 2 ** 20;
const SUITE_OPTIONS = ['kdf', 'aead', 'info', 'aad', 'kem-id'] as const;

function openKey(keyPath: string, messagePath: string): Promise<KeyFile> {
  if (keyPath !== '-' || messagePath !== '-') return openKeyFile(keyPath);
  throw new UsageError('The key and the message cannot both come from standard input');
}

/** Seals an empty message, so that a bad suite is refused before any input is awaited. */
async function trySuite({ kem, publicKey }: KeyFile, options: Options) {
  const { kdf, aead, info, aad, 'kem-id': id } = options;
  if (id !== undefined && !/^(\d+|0x[\da-f]+)$/i.test(id)) {
    throw new UsageError('--kem-id must be a number, such as 65000 or 0xff00');
  }
  const suite = { kdf, aead, info, aad, kemId: id && Number(id) } as hpke.HpkeOptions;
  return { suite, overhead: (await hpke.seal(kem, publicKey, '', suite)).length };
}

async function readMessage(path: string, limit: number): Promise<Uint8Array> {
  const message = await readUpTo(path, limit);
  if (message) return message;
  throw new Error(
    `${nameOf(path)}: Expected at most 256 MiB, got more. age streams files of any size, and \`lattice-kem convert --format age\` gives it an X-Wing key.`,
  );
}

export const seal: Command = {
  options: ['to', ...SUITE_OPTIONS],
  operand: 'FILE',
  defaultOperand: '-',
  async run(options, path) {
    const key = await openKey(required(options.to, 'seal', '--to FILE'), path);
    const { suite } = await trySuite(key, options);
    const plaintext = await readMessage(path, LONGEST_PLAINTEXT);
    await print(await hpke.seal(key.kem, key.publicKey, plaintext, suite));
  },
};

export const open: Command = {
  options: ['key', ...SUITE_OPTIONS],
  operand: 'FILE',
  defaultOperand: '-',
  async run(options, path) {
    const keyPath = required(options.key, 'open', '--key FILE');
    const key = await openKey(keyPath, path);
    const { kem, secretKey } = key;
    if (!secretKey) throw new Error(`${nameOf(keyPath)}: Expected a secret key, got a public one`);
    const { suite, overhead } = await trySuite(key, options);
    const sealed = await readMessage(path, LONGEST_PLAINTEXT + overhead);
    await print(await hpke.open(kem, secretKey, sealed, suite));
  },
};
