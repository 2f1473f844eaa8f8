import { loadKem } from 'lattice-kem';
import { writePublicKey, writeSecretKey } from 'lattice-kem/keys';
import { seededBytes } from '../support/random.js';

export const CHUNK = 65_536;
/** Lengths on both sides of where a chunk ends, and of where a batch of them does. */
export const EDGES = [0, 1, ...[1, 2, 16, 17].flatMap((n) => [-1, 0, 1].map((d) => n * CHUNK + d))];

export const kem = await loadKem('X-Wing');

export function person(name: string) {
  const pair = kem.keyPairFromSeed(seededBytes(name, 32));
  return {
    ...pair,
    recipient: writePublicKey(kem, pair.publicKey, 'age'),
    identity: writeSecretKey(kem, pair.secretKey, 'age'),
  };
}

/** Cuts bytes into pieces whose lengths go round a list. */
export function* piecesOf(bytes: Uint8Array, lengths: number[]) {
  for (let at = 0, turn = 0; at < bytes.length; turn++) {
    const length = lengths[turn % lengths.length];
    yield bytes.subarray(at, at + length);
    at += length;
  }
}

/** All that a stream released, and the error that ended it, if any. */
export async function feed(stream, pieces: Iterable<unknown>) {
  const released = [];
  const sink = new WritableStream({ write: (piece) => void released.push(piece) });
  const error = await ReadableStream.from(pieces)
    .pipeThrough(stream)
    .pipeTo(sink)
    .catch((reason) => reason);
  return { bytes: Buffer.concat(released), error, released };
}

export async function through(stream, bytes: Uint8Array, lengths = [bytes.length]) {
  const result = await feed(stream, piecesOf(bytes, lengths));
  if (result.error) throw result.error;
  return result.bytes;
}

export const same = (left, right) => Buffer.compare(left, right) === 0;
