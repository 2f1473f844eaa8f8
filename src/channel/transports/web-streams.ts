import { concatBytes } from '../../base/bytes.js';
import { KemError } from '../../base/errors.js';
import type { ChannelStreams } from '../types.js';
import { Condition, handled, nextTask } from '../waiting.js';
import type { ByteStream, StreamEvents } from './byte-stream.js';

/** A pair of Web Streams of bytes. */
export function webStream(
  { readable, writable }: ChannelStreams,
  events: StreamEvents,
): ByteStream {
  if (readable.locked || writable.locked) {
    throw new KemError('ERR_INVALID_TYPE', 'Expected streams that are free, got a locked one');
  }
  const reader = readable.getReader();
  const writer = writable.getWriter();
  const resumed = new Condition();
  let paused = false;
  let buffered = 0;

  async function read(): Promise<void> {
    for (;;) {
      const { done, value } = await reader.read();
      if (done) return events.end();
      events.data(value);
      while (paused) await resumed.wait();
    }
  }

  /** What the peer sent before it stopped reading must still be delivered. */
  async function failWriting(error: unknown): Promise<void> {
    for (await nextTask(); paused; await nextTask()) await resumed.wait();
    events.close(error);
  }

  read().catch(events.close);
  writer.closed.catch(failWriting);
  return {
    buffered: () => buffered,
    write(header, frame) {
      const chunk = concatBytes(header, frame);
      const { length } = chunk;
      buffered += length;
      writer.write(chunk).then(() => {
        buffered -= length;
        events.writable();
      }, failWriting);
    },
    end: (done) => writer.close().then(done, done),
    destroy() {
      events.close();
      handled(reader.cancel());
      handled(writer.abort());
    },
    pause() {
      paused = true;
    },
    resume() {
      paused = false;
      resumed.notify();
    },
  };
}
