// One chat room. Each member has its own channel to the server, which relays between them.
import { type Kem, KemError, type KeyPair } from 'lattice-kem';
import { accept, type Channel } from 'lattice-kem/channel';
import type { WebSocket } from 'ws';
import {
  CHAT_PATH,
  CHAT_PATTERN,
  type ChatNotice,
  excessOf,
  LARGEST_CHAT_BYTES,
  LONGEST_CHAT_TEXT,
} from '../common/chat-protocol.js';
import { CloseCode, Refusal } from '../common/protocol.js';
import type { Limits } from './limits.js';
import type { Route } from './sockets.js';

/** The longest message, with a record's type and tag. */
const LARGEST_FRAME = LARGEST_CHAT_BYTES + 17;
/** A member who is this much text behind has stopped reading. Members share each notice's text. */
const LONGEST_BACKLOG = 4_000_000;
/** How much a member may send ahead of the relay. */
const UNREAD_BYTES = 1 << 18;

interface Member {
  name: string;
  channel: Channel;
  backlog: number;
  /** Settles once the last notice for this member has been sent. */
  sent: Promise<void>;
}

function tell(members: Iterable<Member>, notice: ChatNotice): void {
  const text = JSON.stringify(notice);
  for (const member of members) {
    member.backlog += text.length;
    if (member.backlog > LONGEST_BACKLOG) member.channel.abort('It stopped reading.');
    member.sent = member.sent.then(async () => {
      // A broken channel also ends its member's reading loop, which reports it.
      await member.channel.send(text).catch(() => {});
      member.backlog -= text.length;
    });
  }
}

export function chatRoute(kem: Kem, keyPair: KeyPair, limits: Limits): Route {
  const members = new Set<Member>();
  let guests = 0;

  function announceMembers(): void {
    tell(members, { type: 'members', names: [...members].map(({ name }) => name) });
  }

  function relay(member: Member, text: string | Uint8Array): void {
    if (text instanceof Uint8Array && text.length === 0) {
      tell([member], { type: 'echo', text: 'A test message', others: 0 });
      return;
    }
    if (typeof text !== 'string' || !excessOf(text).next().done) {
      const expected = `Expected text of at most ${LONGEST_CHAT_TEXT} characters.`;
      throw new Refusal(CloseCode.malformed, expected);
    }
    const others = [...members].filter((other) => other !== member);
    tell(others, { type: 'said', name: member.name, text });
    tell([member], { type: 'echo', text, others: others.length });
  }

  async function serve(socket: WebSocket): Promise<string> {
    const channel = await accept(socket, {
      pattern: CHAT_PATTERN,
      kem,
      keyPair,
      keepAlive: limits.keepAliveMs,
      handshakeTimeout: limits.idleMs,
      maxMessageBytes: LARGEST_CHAT_BYTES,
      maxBufferedBytes: UNREAD_BYTES,
    });
    const name = `Guest ${++guests}`;
    const member: Member = { name, channel, backlog: 0, sent: Promise.resolve() };
    members.add(member);
    tell([member], { type: 'welcome', name });
    announceMembers();
    try {
      for await (const text of channel) {
        relay(member, text);
        // A member talks no faster than it reads.
        await member.sent;
      }
      return `${name} left the chat.`;
    } catch (error) {
      if (error instanceof Refusal) socket.close(error.closeCode, error.message);
      else channel.abort(error);
      // A tab that is closed has no time for an authenticated close.
      if (!(error instanceof KemError) || error.code !== 'ERR_CONNECTION_LOST') throw error;
      return `${name} was disconnected.`;
    } finally {
      members.delete(member);
      announceMembers();
    }
  }

  return { path: CHAT_PATH, maxPayload: LARGEST_FRAME, serve };
}
