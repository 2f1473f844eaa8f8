import { loadKem } from 'lattice-kem';
import { type Channel, connect } from 'lattice-kem/channel';
import {
  CHAT_PATH,
  CHAT_PATTERN,
  CHAT_SCHEME,
  LONGEST_CHAT_TEXT,
} from '../../common/chat-protocol.js';
import { formatFingerprint, fromHex, toHex } from '../../common/format.js';
import { Banner } from '../banner.js';
import { byId, prepareLog, setText, socketUrl } from '../dom.js';
import { addMessage, addNotice, addRemark } from './conversation.js';
import { explainEnding } from './ending.js';
import { logFrame } from './wire-log.js';
import { TappedSocket } from './wiretap.js';

const SHOWN_HASH_BYTES = 16;

function shortHash(hash: Uint8Array): string {
  return `${formatFingerprint(toHex(hash.subarray(0, SHOWN_HASH_BYTES)))} …`;
}

export function startChatView(): void {
  const banner = new Banner(byId('chat-status'));
  const controls = byId<HTMLFieldSetElement>('chat-controls');
  const input = byId<HTMLInputElement>('chat-text');
  const pinnedKey = fromHex(byId<HTMLMetaElement>('pinned-key').content);
  let socket: TappedSocket | undefined;
  let channel: Channel | undefined;

  async function converse(): Promise<undefined> {
    const kem = await loadKem(CHAT_SCHEME);
    socket = new TappedSocket(socketUrl(CHAT_PATH), logFrame);
    channel = await connect(socket, { pattern: CHAT_PATTERN, kem, peerPublicKey: pinnedKey });
    setText('protocol-name', channel.protocolName);
    setText('handshake-hash', shortHash(channel.handshakeHash));
    banner.show('good', 'Channel open', 'The server proved that it holds the pinned key.');
    controls.disabled = false;
    if (banner.hasFocus()) input.focus();
    for await (const notice of channel) addNotice(JSON.parse(notice as string));
  }

  async function run(): Promise<void> {
    byId('wire').replaceChildren();
    for (const id of ['protocol-name', 'handshake-hash']) setText(id, '–');
    banner.show('busy', 'Connecting…', 'Running the handshake.');
    const error = await converse().catch((thrown: Error) => thrown);
    const { title, detail, needsReload } = explainEnding(error, socket, channel !== undefined);
    const reload = { label: 'Reload the page', run: () => location.reload() };
    banner.show('bad', title, detail, needsReload ? reload : { label: 'Reconnect', run });
    if (channel) addRemark(`${title}. The channel is closed.`);
    socket = channel = undefined;
    if (controls.contains(document.activeElement)) banner.focus();
    controls.disabled = true;
  }

  function send(text: string): void {
    addMessage('browser', 'You', text);
    input.value = '';
    // A broken channel also ends the reading loop, which explains it.
    channel?.send(text).catch(() => {});
  }

  for (const id of ['messages', 'wire']) prepareLog(byId(id));
  input.maxLength = LONGEST_CHAT_TEXT;
  byId('chat-form').addEventListener('submit', (event) => {
    event.preventDefault();
    if (input.value.trim()) send(input.value);
  });
  byId('tamper').addEventListener('click', () => {
    if (socket) socket.tamperWithNextReply = true;
    send(input.value.trim() || 'Does this arrive intact?');
  });
  crypto.subtle
    .digest('SHA-256', pinnedKey)
    .then((hash) => setText('pinned-key-hash', shortHash(new Uint8Array(hash))));
  run();
}
