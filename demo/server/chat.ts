// One chat room. Each member has its own channel to the server, which relays between them.
import { KemError, type LoadOptions, loadKem } from 'lattice-kem';
import { accept, type Channel } from 'lattice-kem/channel';
import type { WebSocket } from 'ws';
import {
  CHAT_PATH,
  CHAT_PATTERN,
  CHAT_SCHEME,
  type ChatNotice,
  LONGEST_CHAT_TEXT,
} from '../common/chat-protocol.js';
import { CloseCode, Refusal } from '../common/protocol.js';
import type { Limits } from './limits.js';
import type { Route } from './sockets.js';

/** Room for the first handshake message, which is the longest that a member needs to send. */
const LARGEST_FRAME = 4096;
/** A member with this many notices waiting to be sent has stopped reading. */
const LONGEST_BACKLOG = 256;

interface Member {
  name: string;
  socket: WebSocket;
  channel: Channel;
  backlog: number;
}

async function tell(member: Member, notice: ChatNotice): Promise<void> {
  if (++member.backlog > LONGEST_BACKLOG) member.socket.terminate();
  // A broken channel also ends its member's reading loop, which reports it.
  await member.channel.send(JSON.stringify(notice)).catch(() => {});
  member.backlog--;
}

export async function chatRoom(
  options: LoadOptions,
  limits: Limits,
): Promise<Route & { publicKey: Uint8Array }> {
  const kem = await loadKem(CHAT_SCHEME, options);
  const keyPair = kem.generateKeyPair();
  const members = new Set<Member>();
  let guests = 0;

  async function relay(member: Member, text: unknown): Promise<void> {
    if (typeof text !== 'string' || text.length > LONGEST_CHAT_TEXT) {
      const expected = `Expected text of at most ${LONGEST_CHAT_TEXT} characters.`;
      throw new Refusal(CloseCode.malformed, expected);
    }
    for (const other of members) {
      if (other !== member) tell(other, { type: 'said', name: member.name, text });
    }
    await tell(member, { type: 'echo', text, others: members.size - 1 });
  }

  async function serve(socket: WebSocket): Promise<string> {
    const channel = await accept(socket, {
      pattern: CHAT_PATTERN,
      kem,
      keyPair,
      handshakeTimeout: limits.idleMs,
      maxMessageBytes: LARGEST_FRAME,
    });
    const member: Member = { name: `Guest ${++guests}`, socket, channel, backlog: 0 };
    const idle = setTimeout(
      () => socket.close(CloseCode.idle, 'Nothing was said for too long.'),
      limits.chatIdleMs,
    );
    members.add(member);
    try {
      await tell(member, { type: 'welcome', name: member.name });
      for await (const text of channel) {
        idle.refresh();
        await relay(member, text);
      }
      return `${member.name} left the chat.`;
    } catch (error) {
      if (error instanceof Refusal) socket.close(error.closeCode, error.message);
      // A tab that is closed has no time for an authenticated close.
      if (!(error instanceof KemError) || error.code !== 'ERR_CONNECTION_LOST') throw error;
      return `${member.name} was disconnected.`;
    } finally {
      clearTimeout(idle);
      members.delete(member);
    }
  }

  return { path: CHAT_PATH, maxPayload: LARGEST_FRAME, publicKey: keyPair.publicKey, serve };
}
