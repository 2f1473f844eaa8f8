import { KemError, wrongType } from '../../base/errors.js';
import type { ChannelDuplex, ChannelPort, ChannelSocket, ChannelStreams } from '../types.js';
import { ByteStreamTransport } from './byte-stream.js';
import { duplexStream } from './duplex.js';
import { portTransport } from './message-port.js';
import type { Transport, TransportEvents } from './transport.js';
import { WebSocketTransport } from './web-socket.js';
import { webStream } from './web-streams.js';

function has<Shape>(value: unknown, ...methods: (keyof Shape)[]): value is Shape {
  return methods.every((name) => typeof (value as Shape | undefined)?.[name] === 'function');
}

const LISTENING = ['addEventListener', 'removeEventListener'] as const;

/** Goes by shape, so that a transport may come from another realm or be stood in for. */
export function openTransport(value: unknown, events: TransportEvents): Transport {
  if (has<ChannelSocket>(value, 'send', 'close', ...LISTENING)) {
    if (typeof value.readyState === 'number') return new WebSocketTransport(value, events);
  }
  if (has<ChannelPort>(value, 'postMessage', 'start', 'close', ...LISTENING)) {
    return portTransport(value, events);
  }
  if (has<ChannelDuplex>(value, 'on', 'write', 'cork', 'end', 'resume', 'destroy')) {
    return new ByteStreamTransport((stream) => duplexStream(value, stream), events);
  }
  const { readable, writable } = (value ?? {}) as ChannelStreams;
  if (has<ReadableStream>(readable, 'getReader') && has<WritableStream>(writable, 'getWriter')) {
    return new ByteStreamTransport((stream) => webStream({ readable, writable }, stream), events);
  }
  if (has<ChannelDuplex>(readable, 'on') || has<ChannelDuplex>(writable, 'on')) {
    const message = `The transport's readable and writable must be Web Streams, got Node streams; join them with Duplex.from({ readable, writable })`;
    throw new KemError('ERR_INVALID_TYPE', message);
  }
  const expected = 'a WebSocket, a MessagePort, a Node Duplex or a pair of Web Streams';
  throw wrongType('The transport', expected, value);
}
