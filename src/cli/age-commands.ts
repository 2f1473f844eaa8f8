// encrypt and decrypt: age files of any size, with age's own flags.
import { discard } from '../base/platform/discard.js';
import type { Bytes } from '../base/types.js';
import { decryptStream, encryptStream } from '../entries/age.js';
import type { Kem, PublicKey } from '../entries/index.js';
import { LARGEST_LIST, readIdentities, readRecipients } from '../keys/list.js';
import { type Command, checkOneStdin, outputOf } from './command.js';
import { writeOutput } from './files.js';
import { Input } from './input.js';
import {
  holds,
  type KeyRequest,
  loadNamed,
  openKeyText,
  readKeyText,
  unlockText,
} from './key-file.js';
import { progressOf } from './progress.js';
import { about, UsageError } from './report.js';

const SCHEME = 'X-Wing';

async function loadScheme(scheme = SCHEME): Promise<Kem> {
  const kem = await loadNamed(scheme);
  if (kem.name === SCHEME) return kem;
  throw new UsageError(`age has only ${SCHEME} keys, got --scheme ${kem.name}`);
}

/** A list of public keys, or else one secret key or certificate, whose public key is taken. */
async function recipientsIn(kem: Kem, path: string, request: KeyRequest) {
  const text = await readKeyText(path, request, LARGEST_LIST);
  const list = await about(text.name, () => {
    const others = (['secret', 'encrypted', 'certificate'] as const).some((kind) =>
      holds(text, kind),
    );
    return others ? undefined : readRecipients(kem, text.bytes);
  });
  return list ?? [(await openKeyText(text, { ...request, scheme: SCHEME })).publicKey];
}

/** Gives unlocked key files. They are tried here so that a refusal can name its file. */
async function identitiesIn(kem: Kem, path: string, request: KeyRequest): Promise<Uint8Array[]> {
  const text = await readKeyText(path, request);
  return about(text.name, async () => {
    const files = holds(text, 'encrypted') ? [await unlockText(text, request.data)] : [];
    if (files.length === 0 || holds(text, 'secret')) files.push(text.bytes);
    for (const file of files) readIdentities(kem, file);
    return files;
  });
}

/** Each buffer of output is freed once it is written, so that memory stays level. */
async function transform(data: Input, stream: TransformStream<Bytes, Uint8Array>, output: string) {
  const progress = progressOf(data, output);
  const writer = stream.writable.getWriter();
  const feed = async () => {
    for await (const piece of data.pieces()) {
      await writer.write(piece);
      progress.advance(piece.length);
    }
    await writer.close();
  };
  await writeOutput(output, async (write) => {
    const drain = async () => {
      for await (const piece of stream.readable) {
        await write(piece);
        discard(piece);
      }
    };
    // A failure to read must reach the other end, or a part would pass for the whole.
    await Promise.all([drain(), feed().catch((error) => writer.abort(error))]);
  }).finally(progress.clear);
}

export const encrypt: Command = {
  options: ['recipient', 'recipients-file', 'armor', 'output', 'scheme'],
  operand: 'FILE',
  defaultOperand: '-',
  async run(options, path) {
    const { recipient: texts = [], 'recipients-file': paths = [], armor, scheme } = options;
    if (texts.length + paths.length === 0) throw new UsageError('encrypt needs -r KEY or -R FILE');
    checkOneStdin([...paths, path]);
    const output = outputOf(options);
    if (output === '-' && process.stdout.isTTY && !armor) {
      throw new UsageError('An age file is binary, so it is not shown on a terminal; use -o or -a');
    }
    const kem = await loadScheme(scheme);
    const data = new Input(path);
    const keys: (PublicKey | Uint8Array)[] = [];
    for (const [index, text] of texts.entries()) {
      keys.push(...(await about(`Recipient ${index + 1}`, () => readRecipients(kem, text))));
    }
    for (const file of paths) {
      keys.push(...(await recipientsIn(kem, file, { scheme, use: 'encrypt', data })));
    }
    await transform(data, encryptStream(keys, { armor }), output);
  },
};

export const decrypt: Command = {
  options: ['identity', 'output', 'scheme'],
  operand: 'FILE',
  defaultOperand: '-',
  async run(options, path) {
    const { identity: paths = [], scheme } = options;
    if (paths.length === 0) throw new UsageError('decrypt needs -i FILE');
    checkOneStdin([...paths, path]);
    const output = outputOf(options);
    const kem = await loadScheme(scheme);
    const data = new Input(path);
    const files: Uint8Array[] = [];
    for (const file of paths) {
      files.push(...(await identitiesIn(kem, file, { scheme, use: 'decrypt', data })));
    }
    await about(data.name, () => transform(data, decryptStream(files), output));
  },
};
