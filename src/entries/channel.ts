import { establish } from '../channel/establish.js';
import type { Channel, ChannelOptions, ChannelTransport } from '../channel/types.js';

export { KemError, type KemErrorCode } from '../base/errors.js';
export { toStreams } from '../channel/streams.js';
export type {
  Channel,
  ChannelOptions,
  ChannelSocket,
  ChannelTransport,
  Message,
  Pattern,
} from '../channel/types.js';

/**
 * Opens an encrypted channel as the side that speaks first, usually the client. The transport may still
 * be connecting. It belongs to the channel from now on, and is closed on any failure.
 * @throws {KemError} For bad options, or a handshake that fails. `refused` says that a retry cannot help.
 */
export function connect(transport: ChannelTransport, options: ChannelOptions): Promise<Channel> {
  return establish(transport, options, true);
}

/**
 * Answers a `connect`. Resolves once the peer has proved all that the pattern asks of it. Call it as
 * soon as the transport exists: a WebSocket drops messages that come while nobody listens.
 * @throws {KemError} For bad options, or a handshake that fails, which any client can cause.
 */
export function accept(transport: ChannelTransport, options: ChannelOptions): Promise<Channel> {
  return establish(transport, options, false);
}
