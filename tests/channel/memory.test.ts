import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { memoryPair } from './sockets.js';
import { outcomes, pause, start } from './support.js';

setFlagsFromString('--expose-gc');
const collect = runInNewContext('gc');

/** Delivers copies of `frames` as `ws` may: each as a view of a large read that holds little else. */
function deliverInLargeReads(socket, frames) {
  return frames.map((frame) => {
    const read = new Uint8Array(60_000);
    read.set(frame);
    socket.emit('message', { data: read.subarray(0, frame.length) });
    return new WeakRef(read.buffer);
  });
}

async function countAlive(references) {
  await pause();
  collect();
  return references.filter((reference) => reference.deref()).length;
}

test('a stranger who waits for verifyPeer pins no reads, and may queue only 64 KiB', async () => {
  const sockets = memoryPair();
  let opening;
  await new Promise((asked) => {
    const verifyPeer = () => new Promise(() => asked());
    opening = outcomes(start({ pattern: 'pqXX', server: { verifyPeer } }, sockets));
  });
  // Each counts 257 bytes.
  const reads = deliverInLargeReads(sockets.server, Array(256).fill([1]));
  expect([await countAlive(reads), sockets.server.readyState]).toEqual([0, 1]);
  deliverInLargeReads(sockets.server, [[1]]);
  expect(await opening).toEqual(['ERR_CONNECTION_LOST', 'ERR_BUFFER_FULL']);
});
