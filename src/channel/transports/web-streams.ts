import { concatBytes } from '../../base/bytes.js';
import { KemError } from '../../base/errors.js';
import type { ChannelStreams } from '../types.js';
import { handled, nextTask } from '../waiting.js';
import type { ByteStream, StreamEvents } from './byte-stream.js';

/** A pair of Web Streams of bytes. */
export function webStream(streams: ChannelStreams, events: StreamEvents): ByteStream {
  if (streams.readable.locked || streams.writable.locked) {
    throw new KemError('ERR_INVALID_TYPE', 'Expected streams that are free, got a locked one');
  }
  const reader = streams.readable.getReader();
  const writer = streams.writable.getWriter();

  async function read(): Promise<void> {
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      events.data(next.value);
    }
    events.end();
  }

  /** What the peer sent before it stopped reading must still be delivered. */
  const failWriting = (error: unknown) => nextTask().then(() => events.close(error));

  read().catch(events.close);
  writer.closed.catch(failWriting);
  return {
    write(header, frame, written) {
      writer.write(concatBytes(header, frame)).then(written, failWriting);
    },
    end: (done) => writer.close().then(done, done),
    destroy() {
      events.close();
      handled(reader.cancel());
      handled(writer.abort());
    },
  };
}
