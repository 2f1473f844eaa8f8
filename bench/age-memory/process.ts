// Streams one age file, alone in its process so that the peak is its own.
import { createReadStream, createWriteStream } from 'node:fs';
import { type Duplex, Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { setTimeout } from 'node:timers/promises';
import { type Backend, loadKem } from 'lattice-kem';
import { decryptStream, encryptStream } from 'lattice-kem/age';

export interface MemoryJob {
  readonly operation: 'idle' | 'encrypt' | 'decrypt';
  readonly backend: Backend;
  readonly input: string;
  /** Without one, the output is dropped. */
  readonly output?: string | undefined;
  /** Whether the consumer stops for a second at first, and for a moment after every few megabytes. */
  readonly slow?: boolean;
}

const PAUSE_BYTES = 4 << 20;

const { operation, backend, input, output, slow }: MemoryJob = JSON.parse(
  process.argv[2] as string,
);
const { publicKey, secretKey } = (await loadKem('X-Wing', { backend })).keyPairFromSeed(
  new Uint8Array(32),
);

let taken = 0;
let nextPause = 0;
const consumer = new Writable({
  write(piece: Uint8Array, _, done) {
    taken += piece.length;
    if (!slow || taken < nextPause) return done();
    setTimeout(nextPause ? 4 : 1000).then(() => done());
    nextPause += PAUSE_BYTES;
  },
});

if (operation !== 'idle') {
  const stream =
    operation === 'encrypt'
      ? encryptStream(publicKey, { backend })
      : decryptStream(secretKey, { backend });
  // Node takes a web stream here, though its declarations do not.
  const step = stream as unknown as Duplex;
  await pipeline(createReadStream(input), step, output ? createWriteStream(output) : consumer);
}
console.log(1024 * process.resourceUsage().maxRSS);
