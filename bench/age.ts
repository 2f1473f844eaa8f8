// Encrypts and decrypts 100 MB, whole and as a stream, beside npm's age-encryption.
import * as peer from 'age-encryption';
import type * as Age from 'lattice-kem/age';
import { interleave, type Task, timeAsyncCalls } from './lib/interleave.js';
import { summarize } from './lib/statistics.js';
import type { Build, Subject } from './lib/subject.js';
import { formatNumber, formatSpeedUp } from './lib/table.js';

const BYTES = 100e6;
/** What a file stream of Node's reads at a time. */
const PIECE_BYTES = 65536;

type Stream = ReadableStream<Uint8Array>;

interface Contender {
  encrypt(plaintext: Uint8Array): Promise<Uint8Array>;
  decrypt(file: Uint8Array): Promise<Uint8Array>;
  encryptStream(source: Stream): Promise<Stream>;
  decryptStream(source: Stream): Promise<Stream>;
}

async function ours({ ours, backend }: Build, recipient: string, identity: string) {
  const age = await ours.import<typeof Age>('lattice-kem/age');
  return {
    encrypt: (plaintext) => age.encrypt(recipient, plaintext, { backend }),
    decrypt: (file) => age.decrypt(identity, file, { backend }),
    encryptStream: async (source) => source.pipeThrough(age.encryptStream(recipient, { backend })),
    decryptStream: async (source) => source.pipeThrough(age.decryptStream(identity, { backend })),
  } satisfies Contender;
}

function theirs(recipient: string, identity: string): Contender {
  const [encrypter, decrypter] = [new peer.Encrypter(), new peer.Decrypter()];
  encrypter.addRecipient(recipient);
  decrypter.addIdentity(identity);
  return {
    encrypt: (plaintext) => encrypter.encrypt(plaintext),
    decrypt: (file) => decrypter.decrypt(file),
    encryptStream: (source) => encrypter.encrypt(source),
    decryptStream: (source) => decrypter.decrypt(source),
  };
}

function streamOf(bytes: Uint8Array): Stream {
  let at = 0;
  return new ReadableStream({
    pull(controller) {
      controller.enqueue(bytes.subarray(at, at + PIECE_BYTES));
      at += PIECE_BYTES;
      if (at >= bytes.length) controller.close();
    },
  });
}

async function lengthOf(stream: Promise<Stream>): Promise<number> {
  const reader = (await stream).getReader();
  let length = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    length += next.value.length;
  }
  return length;
}

function taskOf(work: () => Promise<number>, expected: number): Task {
  async function checked(): Promise<void> {
    if ((await work()) !== expected) throw new Error('A result has the wrong length.');
  }
  return { run: (count) => timeAsyncCalls(count, checked), batchMs: 1 };
}

export default {
  summary: 'encrypting and decrypting an age file of 100 MB, beside age-encryption',
  portable: true,
  async run({ builds, seconds = 0, show }) {
    const identity = await peer.generateHybridIdentity();
    const recipient = await peer.identityToRecipient(identity);
    const contenders = new Map([['age-encryption', theirs(recipient, identity)]]);
    for (const build of builds) contenders.set(build.name, await ours(build, recipient, identity));

    const plaintext = new Uint8Array(BYTES).fill(7);
    const file = await theirs(recipient, identity).encrypt(plaintext);
    const jobs: [string, (one: Contender) => Promise<number>, number][] = [
      ['encrypt', async (one) => (await one.encrypt(plaintext)).length, file.length],
      ['decrypt', async (one) => (await one.decrypt(file)).length, BYTES],
      ['encrypt a stream', (one) => lengthOf(one.encryptStream(streamOf(plaintext))), file.length],
      ['decrypt a stream', (one) => lengthOf(one.decryptStream(streamOf(file))), BYTES],
    ];
    for (const [title, job, length] of jobs) {
      const tasks = Array.from(contenders.values(), (one) => taskOf(() => job(one), length));
      const samples = await interleave(tasks, { seconds, minimumRounds: 3, warmUpBatches: 1 });
      show([
        [`${title}, 100 MB`, 'MB/s', 'against age-encryption'],
        ...Array.from(contenders.keys(), (name, index) => {
          const task = tasks[index] as Task;
          const speed = formatNumber(BYTES / summarize(samples(task)).median);
          return [`  ${name}`, speed, formatSpeedUp(samples, task, tasks[0])];
        }),
      ]);
    }
  },
} satisfies Subject;
