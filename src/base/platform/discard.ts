import type { MessagePort } from 'node:worker_threads';

/** Below this, freeing a buffer costs more than the garbage collector would. */
const LEAST_BYTES = 16 << 10;

let closedPort: MessagePort | undefined;

/**
 * Frees a large buffer that nothing else refers to, where Node allows it; its views become empty.
 * Left to the collector, such buffers go cold and set off full collections: `npm run bench -- channel
 * bulk` is 7 to 30% faster with this. Node 20 has no `ArrayBuffer.prototype.transfer`, but a buffer
 * that is transferred to a closed port is freed just as well.
 */
export function discard(bytes: Uint8Array): void {
  if (bytes.length < LEAST_BYTES || bytes.length !== bytes.buffer.byteLength) return;
  try {
    if (!closedPort) {
      const threads = globalThis.process?.getBuiltinModule?.('node:worker_threads');
      closedPort = threads && new threads.MessageChannel().port1;
      closedPort?.close();
    }
    closedPort?.postMessage(null, [bytes.buffer as ArrayBuffer]);
  } catch {
    // A runtime that only imitates Node leaves the buffer to the collector.
  }
}
