import { loadKem } from 'lattice-kem';
import { type Channel, connect } from 'lattice-kem/channel';
import {
  CHAT_PATTERN,
  CHAT_SCHEME,
  LONGEST_CHAT_TEXT,
  ROOM_PATH,
} from '../../common/chat-protocol.js';
import { formatFingerprint, toHex } from '../../common/format.js';
import { Banner } from '../banner.js';
import { byId, keepDraft, pinnedKey, prepareLog, setText, socketUrl } from '../dom.js';
import type { View } from '../tabs.js';
import {
  addMessage,
  addNotice,
  addRemark,
  restoreConversation,
  showMembers,
} from './conversation.js';
import { explainEnding } from './ending.js';
import { clearWire, logFrame } from './wire-log.js';
import { TappedSocket } from './wiretap.js';

const SHOWN_HASH_BYTES = 16;
/** The channel gives up on a server that is silent for three of these. */
const KEEP_ALIVE_MS = 3000;

function shortHash(hash: Uint8Array): string {
  return `${formatFingerprint(toHex(hash.subarray(0, SHOWN_HASH_BYTES)))} …`;
}

export function startChatView(): View {
  const banner = new Banner(byId('chat-status'));
  const controls = byId<HTMLFieldSetElement>('chat-controls');
  const input = byId<HTMLInputElement>('chat-text');
  const peerPublicKey = pinnedKey();
  let socket: TappedSocket | undefined;
  let channel: Channel | undefined;

  async function converse(): Promise<undefined> {
    const kem = await loadKem(CHAT_SCHEME);
    socket = new TappedSocket(socketUrl(ROOM_PATH), logFrame);
    channel = await connect(socket, {
      pattern: CHAT_PATTERN,
      kem,
      peerPublicKey,
      flowControl: true,
      keepAlive: KEEP_ALIVE_MS,
    });
    setText('protocol-name', channel.protocolName);
    setText('handshake-hash', shortHash(channel.handshakeHash));
    banner.show('good', 'Channel open', 'The server proved that it holds the pinned key.');
    controls.disabled = false;
    if (banner.hasFocus()) input.focus();
    for await (const notice of channel) addNotice(JSON.parse(notice as string));
  }

  async function run(): Promise<void> {
    clearWire();
    for (const id of ['protocol-name', 'handshake-hash']) setText(id, '–');
    banner.show('busy', 'Connecting…', 'Running the handshake.');
    const error = await converse().catch((thrown: Error) => thrown);
    const { title, detail, needsReload } = explainEnding(error, socket?.tampered);
    const reload = { label: 'Reload the page', run: () => location.reload() };
    banner.show('bad', title, detail, needsReload ? reload : { label: 'Reconnect', run });
    if (channel) addRemark(`${title}. The channel is closed.`);
    showMembers([]);
    socket = channel = undefined;
    if (controls.contains(document.activeElement)) banner.focus();
    controls.disabled = true;
  }

  function send(message: string | Uint8Array<ArrayBuffer>): void {
    socket?.expectMessage(new Blob([message]).size);
    channel?.send(message).catch(() => addRemark('That message was not sent.'));
  }

  /** Says whether the draft is short enough, and tells its writer if it is not. */
  function checkLength(): boolean {
    const excess = input.value.length - LONGEST_CHAT_TEXT;
    const warning = `A message may have ${LONGEST_CHAT_TEXT} characters. Shorten this one by ${excess}.`;
    setText('chat-length', excess > 0 ? warning : '');
    input.ariaInvalid = String(excess > 0);
    return excess <= 0;
  }

  for (const id of ['messages', 'wire']) prepareLog(byId(id));
  restoreConversation();
  keepDraft(input);
  checkLength();
  input.addEventListener('input', checkLength);
  byId('chat-form').addEventListener('submit', (event) => {
    event.preventDefault();
    if (!input.value.trim() || !checkLength()) return;
    addMessage('browser', 'You', input.value);
    send(input.value);
    input.value = '';
  });
  byId('tamper').addEventListener('click', () => {
    if (socket) socket.tamperWithNextReply = true;
    addRemark('Asked the server for a test message, which nobody else sees.');
    send(new Uint8Array(0));
  });
  crypto.subtle
    .digest('SHA-256', peerPublicKey)
    .then((hash) => setText('pinned-key-hash', shortHash(new Uint8Array(hash))));
  run();
  return {};
}
