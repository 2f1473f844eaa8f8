import { establish } from '../channel/establish.js';
import type { Channel, ChannelOptions, ChannelSocket } from '../channel/types.js';

export type { Channel, ChannelOptions, ChannelSocket, Pattern } from '../channel/types.js';
export { KemError, type KemErrorCode } from '../errors.js';

/**
 * Opens an encrypted channel as the side that speaks first, usually the client. The socket may still
 * be connecting. It belongs to the channel from now on, and is closed on any failure.
 */
export function connect(socket: ChannelSocket, options: ChannelOptions): Promise<Channel> {
  return establish(socket, options, true);
}

/**
 * Answers a `connect`. Resolves once the peer has proved all that the pattern asks of it. Call it as
 * soon as the socket exists: a WebSocket drops messages that come while nobody listens.
 */
export function accept(socket: ChannelSocket, options: ChannelOptions): Promise<Channel> {
  return establish(socket, options, false);
}
