import { KemError, wrongType } from '../base/errors.js';
import type { Bytes } from '../base/types.js';
import type { Channel, Message } from './types.js';

/** The key of `OpenChannel.attachStream`. It is registered, so that the package's copies share it. */
export const ATTACH_STREAM = /* @__PURE__ */ Symbol.for('lattice-kem.channel.attachStream');
type Attachable = { [ATTACH_STREAM]?(hasWriter: () => boolean): Promise<void> };

/**
 * Gives a channel's messages as Web Streams. Closing `writable` closes the channel; aborting it, or
 * cancelling `readable`, aborts the channel. A failure of the channel errors both. While `writable`
 * has a writer or a pipe, the channel does not close by itself.
 * @throws {KemError} `ERR_INVALID_TYPE` for anything but a channel.
 */
export function toStreams(channel: Channel): {
  readable: ReadableStream<Message>;
  writable: WritableStream<Bytes | string>;
} {
  if (typeof channel?.abort !== 'function' || !channel[Symbol.asyncIterator]) {
    throw wrongType('The argument', 'a Channel', channel);
  }
  const messages = channel[Symbol.asyncIterator]();
  const abort = (reason: unknown): void => channel.abort(reason);
  const source: UnderlyingDefaultSource<Message> = {
    async pull(controller) {
      const { done, value } = await messages.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: abort,
  };
  const sink: UnderlyingSink<Bytes | string> = {
    start(controller) {
      // A stream calls `abort` only after a pending write, which may be waiting for the peer.
      const { signal } = controller;
      signal?.addEventListener('abort', () => abort(signal.reason));
      const done = (channel as Attachable)[ATTACH_STREAM]?.(() => writable.locked);
      done?.catch((error) => controller.error(error));
    },
    write: (message) =>
      channel.send(message).catch((error) => {
        // The stream is now broken, and what it carried so far must not pass for the whole.
        if (!(error instanceof KemError && error.code === 'ERR_CHANNEL_CLOSED')) abort(error);
        throw error;
      }),
    close: () => channel.close(),
    abort,
  };
  const writable: WritableStream<Bytes | string> = new WritableStream(sink);
  // Nothing is read ahead, so the channel's own limits are the only buffer.
  return { readable: new ReadableStream(source, { highWaterMark: 0 }), writable };
}
