import type { ChannelPort } from '../types.js';
import { CLOSE_CODES, type Transport, type TransportEvents } from './transport.js';

/** Each message is a frame. Not every browser tells a port that its peer has closed, so a code does. */
export function portTransport(port: ChannelPort, events: TransportEvents): Transport {
  function end(code?: unknown): void {
    for (const [type, listener] of listeners) port.removeEventListener(type, listener);
    events.end('closed', { isMarkedFailed: code === CLOSE_CODES.failed });
  }

  function onMessage(event: unknown): void {
    const { data } = event as { data: unknown };
    if (typeof data === 'number') end(data);
    else events.frame(data);
  }

  const listeners = [
    ['message', onMessage],
    ['messageerror', end],
    ['close', end],
  ] as const;
  for (const [type, listener] of listeners) port.addEventListener(type, listener);
  port.start();
  return {
    isOpen: true,
    bufferedAmount: 0,
    ownsFrames: false,
    hidesProgress: false,
    write: (frame) => port.postMessage(frame),
    hangUp(how) {
      end();
      port.postMessage(CLOSE_CODES[how]);
      port.close();
    },
  };
}
