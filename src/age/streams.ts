// Files of any size, in pieces of any size.
import { requireBytes } from '../base/bytes.js';
import { TAG_BYTES } from '../base/platform/primitives.js';
import type { Bytes, OwnedBytes } from '../base/types.js';
import { enqueue } from '../core/queue.js';
import { Keyring, readOptions, takeRecipients } from './arguments.js';
import { ArmorReader, ArmorWriter, startsLikeArmor } from './armor.js';
import { openHeader, startFile } from './file-key.js';
import { HeaderReader } from './header.js';
import { loadXWing } from './load.js';
import {
  BATCH_CHUNKS,
  CHUNK_BYTES,
  damagedChunk,
  notAuthentic,
  type PayloadKey,
  SEALED_CHUNK_BYTES,
} from './payload.js';
import type { AgeOptions, Identities, Recipients } from './types.js';

/** Cuts pieces into chunks of one length, and copies only what straddles two pieces. */
class Chunker {
  readonly #pending: Uint8Array;
  #filled = 0;

  constructor(length: number) {
    this.#pending = new Uint8Array(length);
  }

  /** Gives `work` batches of the chunks that at least `after` more bytes follow. */
  async push(piece: Uint8Array, after: number, work: (chunks: Uint8Array[]) => void) {
    const { length } = this.#pending;
    let at = 0;
    const hasChunk = () => this.#filled + piece.length - at >= length + after;
    while (hasChunk()) {
      const chunks: Uint8Array[] = [];
      while (hasChunk() && chunks.length < BATCH_CHUNKS) {
        const part = piece.subarray(at, at + length - this.#filled);
        if (this.#filled) this.#pending.set(part, this.#filled);
        chunks.push(this.#filled ? this.#pending : part);
        this.#filled = 0;
        at += part.length;
      }
      await enqueue(() => work(chunks));
      // A piece that was transferred meanwhile reads as empty, and must not pass for that.
      requireBytes(piece, 'A piece of the stream');
    }
    this.#pending.set(piece.subarray(at), this.#filled);
    this.#filled += piece.length - at;
  }

  get rest(): Uint8Array {
    return this.#pending.subarray(0, this.#filled);
  }

  wipe(): void {
    this.#pending.fill(0);
  }
}

type Emit = (bytes: OwnedBytes) => void;

interface Steps {
  start(emit: Emit): Promise<unknown>;
  push(piece: Uint8Array, emit: Emit): Promise<void>;
  end(emit: Emit): Promise<void>;
  /** Wipes every secret. It may be called more than once. */
  destroy(): void;
}

function streamOf({ start, push, end, destroy }: Steps): TransformStream<Bytes, OwnedBytes> {
  type Controller = TransformStreamDefaultController<OwnedBytes>;
  async function run(controller: Controller, step: (emit: Emit) => Promise<unknown>) {
    try {
      await step((bytes) => bytes.length && controller.enqueue(bytes));
    } catch (error) {
      destroy();
      throw error;
    }
  }
  // Where streams do not yet call `cancel`, the keys of a cancelled one are left to the collector.
  const transformer: Transformer<Bytes, OwnedBytes> & { cancel(): void } = {
    start: (controller) => run(controller, start),
    transform: (piece, controller) =>
      run(controller, (emit) => push(requireBytes(piece, 'A piece of the stream'), emit)),
    flush: (controller) => run(controller, end).then(destroy),
    cancel: destroy,
  };
  return new TransformStream(transformer);
}

/**
 * As `encrypt`, for a stream of any length.
 *
 * @throws at once for an argument of the wrong type. Every other error is the stream's.
 * @example
 * await file.stream().pipeThrough(encryptStream(recipient)).pipeTo(destination);
 */
export function encryptStream(
  recipients: Recipients,
  options?: AgeOptions,
): TransformStream<Bytes, OwnedBytes> {
  const { armor, backend } = readOptions(options);
  const readKeys = takeRecipients(recipients);
  const writer = armor ? new ArmorWriter() : undefined;
  const encode = (bytes: OwnedBytes, isLast = false) => writer?.push(bytes, isLast) ?? bytes;
  const chunker = new Chunker(CHUNK_BYTES);
  let key: PayloadKey | undefined;
  let index = 0;

  function seal(chunks: Uint8Array[], isLast: boolean): OwnedBytes {
    const sealed = new Uint8Array(chunks.reduce((sum, { length }) => sum + length + TAG_BYTES, 0));
    chunks.forEach((chunk, at) => {
      (key as PayloadKey).seal(index++, isLast, chunk, sealed.subarray(at * SEALED_CHUNK_BYTES));
    });
    return encode(sealed, isLast);
  }

  return streamOf({
    async start(emit) {
      const kem = await loadXWing(backend);
      const started = await startFile(kem, readKeys(kem));
      key = started[1];
      emit(encode(started[0]));
    },
    // A full chunk is held back until it is known not to be the last.
    push: (piece, emit) => chunker.push(piece, 1, (chunks) => emit(seal(chunks, false))),
    end: async (emit) => emit(seal([chunker.rest], true)),
    destroy() {
      key?.destroy();
      chunker.wipe();
    },
  });
}

/**
 * As `decrypt`, for a stream of any length. Each byte that comes out is authentic, but the file is
 * whole only if the stream ends without an error.
 *
 * @throws at once for an argument of the wrong type. Every other error is the stream's.
 */
export function decryptStream(
  identities: Identities,
  options?: AgeOptions,
): TransformStream<Bytes, OwnedBytes> {
  const { backend } = readOptions(options);
  const keyring = new Keyring(identities, backend);
  const reader = new HeaderReader();
  const chunker = new Chunker(SEALED_CHUNK_BYTES);
  /** Unknown until the first byte has come. */
  let armor: ArmorReader | false | undefined;
  let key: PayloadKey | undefined;
  let index = 0;
  let hasEnded = false;
  const trailing = () => notAuthentic('has more bytes after its end');

  function openChunk(chunk: Uint8Array, output: Uint8Array): void {
    if (hasEnded) throw trailing();
    const [body, tag] = [chunk.subarray(0, -TAG_BYTES), chunk.subarray(-TAG_BYTES)];
    const opens = (isLast: boolean) => key?.open(index, isLast, body, tag, output);
    // A full chunk may be the last one too, and only its tag can tell.
    hasEnded = body.length < CHUNK_BYTES || !opens(false);
    if (hasEnded && ((index > 0 && body.length === 0) || !opens(true))) throw damagedChunk(index);
    index++;
  }

  function open(chunks: Uint8Array[], emit: Emit): void {
    const first = index;
    const length = chunks.reduce((sum, chunk) => sum + Math.max(0, chunk.length - TAG_BYTES), 0);
    const output = new Uint8Array(length);
    try {
      for (const chunk of chunks) openChunk(chunk, output.subarray((index - first) * CHUNK_BYTES));
    } catch (error) {
      emit(output.slice(0, (index - first) * CHUNK_BYTES));
      output.fill(0);
      throw error;
    }
    emit(output);
  }

  async function pushBinary(bytes: Uint8Array, emit: Emit): Promise<void> {
    let payload = bytes;
    if (!key) {
      const found = reader.push(bytes);
      if (!found) return;
      payload = found[1];
      key = await openHeader(keyring, found[0]);
      keyring.destroy();
    }
    await chunker.push(payload, 0, (chunks) => open(chunks, emit));
    if (hasEnded && chunker.rest.length > 0) throw trailing();
  }

  return streamOf({
    start: () => keyring.load(),
    async push(piece, emit) {
      if (piece.length === 0) return;
      armor ??= startsLikeArmor(piece) && new ArmorReader();
      await pushBinary(armor ? armor.push(piece, false) : piece, emit);
    },
    async end(emit) {
      if (armor) armor.push(new Uint8Array(0), true);
      if (!key) throw reader.unfinished();
      if (!hasEnded) open([chunker.rest], emit);
    },
    destroy() {
      keyring.destroy();
      key?.destroy();
    },
  });
}
