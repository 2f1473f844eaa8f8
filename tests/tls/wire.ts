// Just enough of TLS 1.3 (RFC 8446) to play either side of the two hellos with any key share.
import { createHash, createHmac } from 'node:crypto';
import type { Socket } from 'node:net';

const [CHANGE_CIPHER_SPEC, ALERT, HANDSHAKE] = [20, 21, 22];
const [SUPPORTED_GROUPS, SIGNATURE_ALGORITHMS, SUPPORTED_VERSIONS, KEY_SHARE] = [10, 13, 43, 51];
const [TLS_12, TLS_13, AES_128_GCM_SHA256, ECDSA_P256] = [0x0303, 0x0304, 0x1301, 0x0403];
const MAX_RECORD_BYTES = 16_384;
const ALERTS = { 40: 'handshake_failure', 47: 'illegal_parameter', 80: 'internal_error' };

const word = (value: number) => Buffer.of(value >> 8, value);

function vector(lengthBytes: number, ...parts: Uint8Array[]): Buffer {
  const whole = Buffer.concat([Buffer.alloc(lengthBytes), ...parts]);
  whole.writeUIntBE(whole.length - lengthBytes, 0, lengthBytes);
  return whole;
}

const extension = (type: number, ...parts: Uint8Array[]) =>
  Buffer.concat([word(type), vector(2, ...parts)]);

const hello = (type: number, ...rest: Uint8Array[]) =>
  Buffer.concat([Buffer.of(type), vector(3, word(TLS_12), Buffer.alloc(32, 7), ...rest)]);

export function clientHello(group: number, share: Uint8Array): Buffer {
  const extensions = vector(
    2,
    extension(SUPPORTED_VERSIONS, vector(1, word(TLS_13))),
    extension(SUPPORTED_GROUPS, vector(2, word(group))),
    extension(SIGNATURE_ALGORITHMS, vector(2, word(ECDSA_P256))),
    extension(KEY_SHARE, vector(2, word(group), vector(2, share))),
  );
  return hello(1, vector(1), vector(2, word(AES_128_GCM_SHA256)), Buffer.of(1, 0), extensions);
}

export function serverHello(session: Uint8Array, group: number, share: Uint8Array): Buffer {
  const extensions = vector(
    2,
    extension(SUPPORTED_VERSIONS, word(TLS_13)),
    extension(KEY_SHARE, word(group), vector(2, share)),
  );
  return hello(2, vector(1, session), word(AES_128_GCM_SHA256), Buffer.of(0), extensions);
}

export function send(socket: Socket, message: Buffer): void {
  for (let at = 0; at < message.length; at += MAX_RECORD_BYTES) {
    const fragment = vector(2, message.subarray(at, at + MAX_RECORD_BYTES));
    socket.write(Buffer.concat([Buffer.of(HANDSHAKE), word(TLS_12), fragment]));
  }
}

/** The hellos and alerts at the start of one direction's bytes, up to the first encrypted record. */
export function plainMessages(bytes: Buffer) {
  const messages = [];
  let pending = Buffer.alloc(0);
  for (let at = 0; at + 5 <= bytes.length; ) {
    const [type, end] = [bytes[at], at + 5 + bytes.readUInt16BE(at + 3)];
    if (end > bytes.length || ![CHANGE_CIPHER_SPEC, ALERT, HANDSHAKE].includes(type)) break;
    if (type === ALERT) messages.push({ alert: ALERTS[bytes[at + 6]] ?? bytes[at + 6] });
    if (type === HANDSHAKE) pending = Buffer.concat([pending, bytes.subarray(at + 5, end)]);
    if (pending.length && pending.length === 4 + pending.readUIntBE(1, 3)) {
      messages.push(readHello(pending));
      pending = Buffer.alloc(0);
    }
    at = end;
  }
  return messages;
}

/** `group` and `share` are those of the first key share. A HelloRetryRequest has an empty one. */
function readHello(message: Buffer) {
  const isClient = message[0] === 1;
  const session = message.subarray(39, 39 + message[38]);
  let at = 39 + session.length;
  at += (isClient ? 4 + message.readUInt16BE(at) : 3) + 2;
  const extensions = new Map();
  while (at < message.length) {
    const end = at + 4 + message.readUInt16BE(at + 2);
    extensions.set(message.readUInt16BE(at), message.subarray(at + 4, end));
    at = end;
  }
  const entry = extensions.get(KEY_SHARE).subarray(isClient ? 2 : 0);
  const share = entry.subarray(4, 4 + (entry.length > 2 ? entry.readUInt16BE(2) : 0));
  const offered = extensions.get(SUPPORTED_GROUPS)?.subarray(2).toString('hex').match(/..../g);
  return { message, session, group: entry.readUInt16BE(0), share, offered };
}

/** Waits for the next hello or alert. The peer must have nothing else in flight. */
export async function receive(socket: Socket) {
  let bytes = Buffer.alloc(0);
  for await (const chunk of socket.iterator({ destroyOnReturn: false })) {
    bytes = Buffer.concat([bytes, chunk]);
    const [first] = plainMessages(bytes);
    if (first) return first;
  }
  throw new Error('The peer hung up without a hello or an alert.');
}

const sha256 = (...parts: Uint8Array[]) =>
  createHash('sha256').update(Buffer.concat(parts)).digest();
const hmac = (key: Uint8Array, data: Uint8Array) => createHmac('sha256', key).update(data).digest();

function deriveSecret(secret: Buffer, label: string, ...messages: Buffer[]): Buffer {
  const context = [vector(1, Buffer.from(`tls13 ${label}`)), vector(1, sha256(...messages))];
  return hmac(secret, Buffer.concat([word(32), ...context, Buffer.of(1)]));
}

/** What a key log calls SERVER_HANDSHAKE_TRAFFIC_SECRET, in hex: RFC 8446, section 7.1. */
export function serverTrafficSecret(sharedSecret: Uint8Array, ...hellos: Buffer[]): string {
  const early = hmac(Buffer.alloc(32), Buffer.alloc(32));
  const handshake = hmac(deriveSecret(early, 'derived'), sharedSecret);
  return deriveSecret(handshake, 's hs traffic', ...hellos).toString('hex');
}
