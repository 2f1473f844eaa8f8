// seal and open: one HPKE message, held in memory so that nothing is written before its tag passes.
import * as hpke from '../entries/hpke.js';
import type { SecretKey } from '../entries/index.js';
import { type Command, checkOneStdin, type Options, outputOf, required } from './command.js';
import { writeWhole } from './files.js';
import { Input } from './input.js';
import { type KeyFile, openKeyFile } from './key-file.js';
import { UsageError, warn } from './report.js';

const LONGEST_PLAINTEXT = 256 * 2 ** 20;
const SHARED_OPTIONS = ['output', 'scheme', 'kdf', 'aead', 'info', 'aad', 'kem-id'] as const;

/** Node turns every byte that is not UTF-8 into U+FFFD, so such texts cannot be told apart. */
function undecodedOption(options: Options): string | undefined {
  return (['info', 'aad'] as const).find((name) => options[name]?.includes('\ufffd'));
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

async function prepare(
  keyPath: string,
  path: string,
  options: Options,
  use: 'encrypt' | 'decrypt',
) {
  checkOneStdin([keyPath, path]);
  const output = outputOf(options);
  const data = new Input(path);
  const key = await openKeyFile(keyPath, { scheme: options.scheme, use, data });
  return { output, data, key, ...(await trySuite(key, options)) };
}

async function readMessage(data: Input, limit: number): Promise<Uint8Array> {
  const message = await data.readUpTo(limit);
  if (message) return message;
  throw new Error(
    `${data.name}: Expected at most 256 MiB, got more. The commands encrypt and decrypt take age files of any size.`,
  );
}

export const seal: Command = {
  options: ['to', ...SHARED_OPTIONS],
  operand: 'FILE',
  defaultOperand: '-',
  async run(options, path) {
    const keyPath = required(options.to, 'seal', '--to FILE');
    const undecoded = undecodedOption(options);
    if (undecoded) throw new UsageError(`--${undecoded} has bytes that are not UTF-8`);
    const { output, data, key, suite } = await prepare(keyPath, path, options, 'encrypt');
    const plaintext = await readMessage(data, LONGEST_PLAINTEXT);
    await writeWhole(output, await hpke.seal(key.kem, key.publicKey, plaintext, suite));
  },
};

export const open: Command = {
  options: ['key', ...SHARED_OPTIONS],
  operand: 'FILE',
  defaultOperand: '-',
  async run(options, path) {
    const keyPath = required(options.key, 'open', '--key FILE');
    const { output, data, key, suite, overhead } = await prepare(keyPath, path, options, 'decrypt');
    if (await data.isAgeFile()) {
      throw new Error(`${data.name}: Expected a sealed message, got an age file; use decrypt`);
    }
    const sealed = await readMessage(data, LONGEST_PLAINTEXT + overhead);
    const plaintext = await hpke.open(key.kem, key.secretKey as SecretKey, sealed, suite);
    const undecoded = undecodedOption(options);
    if (undecoded) {
      warn(
        `--${undecoded} has bytes that are not UTF-8, so many other texts match it; seal the message again`,
      );
    }
    await writeWhole(output, plaintext);
  },
};
