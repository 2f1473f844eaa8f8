import type { ChannelPort } from '../types.js';
import {
  FAILURE_CLOSURE,
  type HangUp,
  NORMAL_CLOSURE,
  type Transport,
  type TransportEvents,
} from './transport.js';

/** Not every browser tells a port that its peer has closed, so the last message is one of these. */
const CODES: Readonly<Record<HangUp, number>> = {
  orderly: NORMAL_CLOSURE,
  failed: FAILURE_CLOSURE,
  dropped: 1006,
};

/** Each message is a frame. A port cannot pause, and does not show how much it holds. */
export function portTransport(port: ChannelPort, events: TransportEvents): Transport {
  const onClose = (): void => end('dropped');
  const onMessage = (event: unknown): void => {
    const { data } = event as { data: unknown };
    if (typeof data !== 'number') events.frame(data);
    else end(data === CODES.orderly ? 'orderly' : data === CODES.failed ? 'failed' : 'dropped');
  };
  const listeners = [
    ['message', onMessage],
    ['messageerror', onClose],
    ['close', onClose],
  ] as const;

  function end(how: HangUp): void {
    for (const [type, listener] of listeners) port.removeEventListener(type, listener);
    events.end(how, 'closed');
  }

  function release(): void {
    end('dropped');
    port.close();
  }

  for (const [type, listener] of listeners) port.addEventListener(type, listener);
  port.start();
  return {
    isOpen: true,
    ownsFrames: false,
    bufferedAmount: 0,
    write: (frame) => port.postMessage(frame),
    close: () => port.postMessage(CODES.orderly),
    abort(how) {
      port.postMessage(CODES[how]);
      release();
    },
    release,
  };
}
