import { formatBytes, toHex } from '../../common/format.js';
import { byId, html, setText } from '../dom.js';
import { Log } from './log.js';
import { type Frame, SHOWN_BYTES } from './wiretap.js';

/** The frames that open a pqNK channel, in order. */
const OPENING = [
  ['Handshake 1', 'A secret sealed to the pinned key, and a fresh public key.'],
  ['Handshake 2', 'A secret sealed to the fresh key. Only the real server can make its tag.'],
  ['Ready', 'The first record shows that this browser holds the keys too.'],
];

export function describeChange({ bytes, tampered }: Frame): string {
  if (!tampered) return '';
  const { index, original } = tampered;
  const [before, after] = [Uint8Array.of(original), bytes.subarray(index, index + 1)].map(toHex);
  return `Byte ${index + 1} was changed from ${before} to ${after}.`;
}

function describe(frame: Frame): string[] {
  if (frame.tampered) return ['Tampered record', describeChange(frame)];
  return OPENING[frame.number - 1] ?? ['Encrypted record'];
}

function hexDump({ bytes, tampered }: Frame): HTMLElement {
  const pairs = Array.from(bytes.subarray(0, SHOWN_BYTES), (byte, index) => {
    const pair = toHex(Uint8Array.of(byte));
    return [index === tampered?.index ? html('mark', {}, pair) : pair, ' '];
  });
  return html('code', {}, ...pairs.flat(), bytes.length > SHOWN_BYTES ? '…' : '');
}

/** The list of what an eavesdropper sees. */
export class WireLog {
  readonly #log = new Log(byId('wire'));
  #controlRecords = 0;

  clear(): void {
    this.#log.clear();
    this.#controlRecords = 0;
    setText('control-records', '0');
  }

  add(frame: Frame): void {
    if (frame.isControl) {
      setText('control-records', String(++this.#controlRecords));
      return;
    }
    const [title = '', explanation] = describe(frame);
    const direction = frame.from === 'browser' ? '↑ sent' : '↓ received';
    const entry = html(
      'li',
      { class: frame.tampered ? 'tampered' : frame.from },
      html('strong', {}, title),
      html('span', {}, `${direction} ${formatBytes(frame.bytes.length)}`),
      explanation ? html('p', {}, explanation) : '',
      hexDump(frame),
    );
    this.#log.add(entry, frame.tampered !== undefined);
  }
}
