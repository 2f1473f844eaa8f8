import type { ChannelDuplex } from '../types.js';
import type { ByteStream, StreamEvents } from './byte-stream.js';

/** A Node stream, such as a TCP or Unix socket. Its listeners stay, as an error needs one. */
export function duplexStream(duplex: ChannelDuplex, events: StreamEvents): ByteStream {
  // Otherwise a short record waits for the acknowledgement of the one before it.
  duplex.setNoDelay?.(true);
  duplex.on('data', events.data);
  duplex.on('end', events.end);
  duplex.on('error', events.close);
  duplex.on('close', () => events.close());
  if (duplex.destroyed || duplex.readableEnded || duplex.writableEnded) events.close();
  else duplex.resume();
  return {
    write(header, frame, written) {
      duplex.cork();
      duplex.write(header);
      if (frame.length > 0) duplex.write(frame, written);
      duplex.uncork();
    },
    end: (done) => duplex.end(done),
    destroy: () => duplex.destroy(),
  };
}
