export interface Limits {
  /** How long a peer may keep the server waiting for a request or an exchange's next message. */
  idleMs: number;
  /** How long a chat member's link may be silent before it is pinged. Three silences end it. */
  keepAliveMs: number;
  /** How long a peer has to acknowledge a close before its connection is cut. */
  closeMs: number;
  /** WebSockets open at once. */
  webSockets: number;
  /** TCP connections open at once, WebSockets included. */
  connections: number;
}

export const DEFAULT_LIMITS: Limits = {
  idleMs: 10_000,
  keepAliveMs: 20_000,
  closeMs: 2_000,
  webSockets: 64,
  connections: 256,
};
