// The body of an age file: chunks of 64 KiB, each sealed under its number and whether it is the last.
import { allocating, type Host } from '../backends/host.js';
import { KemError } from '../base/errors.js';
import { TAG_BYTES } from '../base/platform/primitives.js';
import { enqueue } from '../core/queue.js';
import { isSameTag, runCipher } from '../hpke/chacha20-poly1305.js';
import { CHACHA20_OPEN, CHACHA20_SEAL } from '../hpke/kernels.js';

export const CHUNK_BYTES = 65536;
export const SEALED_CHUNK_BYTES = CHUNK_BYTES + TAG_BYTES;
/** The event loop may turn after this many chunks, which take about a millisecond. */
export const BATCH_CHUNKS = 16;

export function notAuthentic(problem: string): KemError {
  return new KemError('ERR_AUTHENTICATION_FAILED', `The age file ${problem}`);
}

export function damagedChunk(index: number): KemError {
  return notAuthentic(`is altered or cut short after ${index * CHUNK_BYTES} bytes of its contents`);
}

/** An empty plaintext has one chunk, and no other has an empty one. */
export const chunkCount = (plaintextLength: number): number =>
  Math.ceil(plaintextLength / CHUNK_BYTES) || 1;

export const sealedLength = (plaintextLength: number): number =>
  plaintextLength + TAG_BYTES * chunkCount(plaintextLength);

/** Throws if no plaintext gives a payload of that length. */
export function plaintextLength(sealed: number): number {
  const chunks = Math.ceil(sealed / SEALED_CHUNK_BYTES) || 1;
  const length = sealed - TAG_BYTES * chunks;
  if (length < 0 || sealedLength(length) !== sealed) throw damagedChunk(chunks - 1);
  return length;
}

/** Calls `work` with each index below `count`, and lets the event loop turn on the way. */
async function inBatches(count: number, work: (index: number) => void): Promise<void> {
  for (let index = 0; index < count; ) {
    const end = Math.min(count, index + BATCH_CHUNKS);
    await enqueue(() => {
      while (index < end) work(index++);
    });
  }
}

function nonceOf(index: number, isLast: boolean): Uint8Array {
  const nonce = new Uint8Array(12);
  for (let at = 10, rest = index; rest > 0; at--, rest = Math.floor(rest / 256)) nonce[at] = rest;
  nonce[11] = Number(isLast);
  return nonce;
}

export class PayloadKey {
  readonly #host: Host;
  #key: Uint8Array | undefined;

  /** Takes over the key. */
  constructor(host: Host, key: Uint8Array) {
    this.#host = host;
    this.#key = key;
  }

  /** Writes the ciphertext and its tag to `output`, which may start where the plaintext does. */
  seal(index: number, isLast: boolean, plaintext: Uint8Array, output: Uint8Array): void {
    const nonce = nonceOf(index, isLast);
    const tag = runCipher(this.#host, CHACHA20_SEAL, this.#live(), nonce, plaintext, output);
    output.set(tag, plaintext.length);
  }

  /** Writes the plaintext to `output`, which may be `body`, or zeros if the tag is wrong. */
  open(index: number, isLast: boolean, body: Uint8Array, tag: Uint8Array, output: Uint8Array) {
    const nonce = nonceOf(index, isLast);
    const computed = runCipher(this.#host, CHACHA20_OPEN, this.#live(), nonce, body, output);
    if (isSameTag(computed, tag)) return true;
    output.fill(0, 0, body.length);
    return false;
  }

  /** A stream can be cancelled while a batch waits, which must not then run under a key of zeros. */
  #live(): Uint8Array {
    if (this.#key) return this.#key;
    throw new KemError('ERR_ABORTED', 'The stream was cancelled');
  }

  destroy(): void {
    this.#key?.fill(0);
    this.#key = undefined;
  }
}

const part = (bytes: Uint8Array, index: number, length: number) =>
  bytes.subarray(index * length, (index + 1) * length);

/** Copies a plaintext into its payload's chunks at once, and gives a function that seals them there. */
export function spreadChunks(plaintext: Uint8Array, payload: Uint8Array) {
  const count = chunkCount(plaintext.length);
  for (let index = 0; index < count; index++) {
    part(payload, index, SEALED_CHUNK_BYTES).set(part(plaintext, index, CHUNK_BYTES));
  }
  return (key: PayloadKey) =>
    inBatches(count, (index) => {
      const chunk = part(payload, index, SEALED_CHUNK_BYTES);
      key.seal(index, index === count - 1, chunk.subarray(0, -TAG_BYTES), chunk);
    });
}

/**
 * Copies whole chunks at once, with their bodies joined, and gives a function that decrypts the copy
 * in place. So a long file needs no memory but its plaintext's, and its buffer may be reused.
 */
export function gatherChunks(sealed: Uint8Array, first: number, endsFile: boolean) {
  const length = plaintextLength(sealed.length);
  const contents = allocating(() => new Uint8Array(length));
  const count = chunkCount(length);
  const tags = new Uint8Array(count * TAG_BYTES);
  for (let index = 0; index < count; index++) {
    const chunk = part(sealed, index, SEALED_CHUNK_BYTES);
    part(contents, index, CHUNK_BYTES).set(chunk.subarray(0, -TAG_BYTES));
    part(tags, index, TAG_BYTES).set(chunk.subarray(-TAG_BYTES));
  }
  return async (key: PayloadKey) => {
    try {
      await inBatches(count, (index) => {
        const body = part(contents, index, CHUNK_BYTES);
        const isLast = endsFile && index === count - 1;
        if (!key.open(first + index, isLast, body, part(tags, index, TAG_BYTES), body)) {
          throw damagedChunk(first + index);
        }
      });
      return contents;
    } catch (error) {
      contents.fill(0);
      throw error;
    }
  };
}
