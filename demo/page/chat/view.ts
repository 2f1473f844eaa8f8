import { loadKem } from 'lattice-kem';
import { type Channel, connect } from 'lattice-kem/channel';
import {
  CHAT_PATH,
  CHAT_PATTERN,
  CHAT_SCHEME,
  excessOf,
  LONGEST_CHAT_TEXT,
} from '../../common/chat-protocol.js';
import { formatFingerprint, toHex } from '../../common/format.js';
import { Banner } from '../banner.js';
import { byId, keepDraft, pinnedKey, setText, socketUrl } from '../dom.js';
import type { View } from '../tabs.js';
import { Conversation } from './conversation.js';
import { explainEnding } from './ending.js';
import { WireLog } from './wire-log.js';
import { TappedSocket } from './wiretap.js';

const SHOWN_HASH_BYTES = 16;
/** The channel gives up on a server that is silent for three of these. */
const KEEP_ALIVE_MS = 3000;

function shortHash(hash: Uint8Array): string {
  return `${formatFingerprint(toHex(hash.subarray(0, SHOWN_HASH_BYTES)))} …`;
}

function explainLength(text: string): string {
  const excess = [...excessOf(text)].length;
  if (excess === 0) return '';
  return `A message may have up to ${LONGEST_CHAT_TEXT} characters. Shorten this one by ${excess}.`;
}

export function startChatView(): View {
  const banner = new Banner(byId('chat-status'));
  const conversation = new Conversation();
  const wire = new WireLog();
  const input = byId<HTMLInputElement>('chat-text');
  const tamper = byId<HTMLButtonElement>('tamper');
  const peerPublicKey = pinnedKey();
  let socket: TappedSocket | undefined;
  let channel: Channel | undefined;

  async function converse(): Promise<undefined> {
    const kem = await loadKem(CHAT_SCHEME);
    socket = new TappedSocket(socketUrl(CHAT_PATH), (frame) => wire.add(frame));
    const options = { kem, peerPublicKey, keepAlive: KEEP_ALIVE_MS };
    channel = await connect(socket, { pattern: CHAT_PATTERN, ...options });
    setText('protocol-name', channel.protocolName);
    setText('handshake-hash', shortHash(channel.handshakeHash));
    banner.show('good', 'Channel open', 'The server proved that it holds the pinned key.');
    tamper.disabled = false;
    checkLength();
    if (banner.hasFocus()) input.focus();
    for await (const notice of channel) conversation.addNotice(JSON.parse(notice as string));
  }

  async function run(): Promise<void> {
    wire.clear();
    for (const id of ['protocol-name', 'handshake-hash']) setText(id, '–');
    banner.show('busy', 'Connecting…', 'Running the handshake.');
    const error = await converse().catch((thrown: Error) => thrown);
    // This does nothing to a channel that has ended, and ends one whose notice could not be shown.
    channel?.abort(error);
    const { title, detail, needsReload } = explainEnding(error, socket?.tampered);
    const reload = { label: 'Reload the page', run: () => location.reload() };
    banner.show('bad', title, detail, needsReload ? reload : { label: 'Reconnect', run });
    conversation.leave();
    if (channel) conversation.addRemark(`${title}. The channel is closed.`);
    socket = channel = undefined;
    // The text field stays usable and keeps its focus, so that nobody's typing goes astray.
    if (document.activeElement === tamper) banner.focus();
    tamper.disabled = true;
  }

  function send(message: string | Uint8Array<ArrayBuffer>): void {
    socket?.expectMessage(new Blob([message]).size);
    // Whatever fails a send must end the conversation, which marks the messages that had no echo.
    channel?.send(message).catch(channel.abort);
  }

  function showProblem(problem: string): void {
    setText('chat-length', problem);
    input.ariaInvalid = String(problem !== '');
  }

  function checkLength(): void {
    showProblem(explainLength(input.value));
  }

  function submit(event: Event): void {
    event.preventDefault();
    const text = input.value;
    let problem = text.trim() ? explainLength(text) : 'Type a message first.';
    if (!channel)
      problem ||= 'This was not sent, because the channel is not open. Your text is kept.';
    showProblem(problem);
    if (problem) {
      byId('chat-length').scrollIntoView({ block: 'nearest' });
      return;
    }
    conversation.addOwnMessage(text);
    send(text);
    input.value = '';
  }

  keepDraft(input);
  checkLength();
  tamper.disabled = true;
  byId<HTMLFieldSetElement>('chat-controls').disabled = false;
  input.addEventListener('input', checkLength);
  byId('chat-form').addEventListener('submit', submit);
  tamper.addEventListener('click', () => {
    if (socket) socket.tamperWithNextReply = true;
    conversation.addRemark('Asked the server for a test message, which nobody else sees.');
    send(new Uint8Array(0));
  });
  crypto.subtle
    .digest('SHA-256', peerPublicKey)
    .then((hash) => setText('pinned-key-hash', shortHash(new Uint8Array(hash))));
  run();
  return {};
}
