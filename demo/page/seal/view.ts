import { loadKem } from 'lattice-kem';
import { seal } from 'lattice-kem/hpke';
import { CHAT_SCHEME } from '../../common/chat-protocol.js';
import { formatBytes } from '../../common/format.js';
import { isLost, Link, PATIENCE_MS } from '../../common/link.js';
import {
  ENC_BYTES,
  LONGEST_NOTE_BYTES,
  SEAL_OPTIONS,
  SEAL_PATH,
} from '../../common/seal-protocol.js';
import { Banner, LOST_CONNECTION } from '../banner.js';
import { byId, keepDraft, pinnedKey, setText, socketUrl } from '../dom.js';
import { mosaic, mosaicColumns } from '../exchange/pictures.js';
import type { View } from '../tabs.js';
import { startFileForm } from './files.js';

function drawSealed(sealed: Uint8Array): void {
  const columns = mosaicColumns(sealed.length);
  const parts = { enc: sealed.subarray(0, ENC_BYTES), body: sealed.subarray(ENC_BYTES) };
  for (const [id, bytes] of Object.entries(parts)) {
    byId(`sealed-${id}`).replaceChildren(mosaic(bytes, columns));
    setText(`sealed-${id}-size`, formatBytes(bytes.length));
  }
  byId('sealed').hidden = false;
}

/** Resolves to the length of what the server opened. */
function deliver(sealed: Uint8Array<ArrayBuffer>): Promise<number> {
  const link = new Link(new WebSocket(socketUrl(SEAL_PATH)), PATIENCE_MS);
  return link.run(async () => {
    link.send('sealed', { length: sealed.length });
    link.sendBytes(sealed);
    return (await link.receive('opened')).length;
  });
}

export function startSealView(): View {
  const banner = new Banner(byId('seal-status'));
  const input = byId<HTMLTextAreaElement>('seal-text');
  let sending = false;

  function explain(error: Error, altered: boolean): void {
    if (isLost(error)) banner.show('bad', 'Connection lost', LOST_CONNECTION);
    else if (altered) {
      const detail = 'One bit was flipped on the way, so the server could open none of it.';
      banner.show('bad', 'The server refused the note', detail);
    } else {
      const detail = `${error.message} A restarted demo server has a new key; reload to pin it.`;
      const reload = { label: 'Reload the page', run: () => location.reload() };
      banner.show('bad', 'The note was not delivered', detail, reload);
    }
  }

  async function send(altered: boolean): Promise<void> {
    const note = new TextEncoder().encode(input.value);
    if (note.length > LONGEST_NOTE_BYTES) {
      const sizes = `${formatBytes(LONGEST_NOTE_BYTES)}, and this note has ${formatBytes(note.length)}`;
      return banner.show('bad', 'Too long', `The demo server takes ${sizes}.`);
    }
    banner.show('busy', 'Sending…', 'The note is sealed to the pinned key.');
    const sealed = await seal(await loadKem(CHAT_SCHEME), pinnedKey(), note, SEAL_OPTIONS);
    if (altered) sealed[ENC_BYTES] = (sealed[ENC_BYTES] as number) ^ 1;
    drawSealed(sealed);
    const length = formatBytes(await deliver(sealed));
    banner.show(
      'good',
      'Opened by the server',
      `It read ${length}, and printed them in its terminal.`,
    );
  }

  keepDraft(input);
  banner.show('good', 'Ready', "This page holds the server's public key.");
  byId('seal-form').addEventListener('submit', async (event) => {
    event.preventDefault();
    if (sending) return;
    sending = true;
    const altered = event.submitter?.id === 'seal-altered';
    await send(altered).catch((error) => explain(error, altered));
    sending = false;
  });
  startFileForm();
  return {};
}
