// The conversation, which outlasts a reload of its tab.
import type { ChatNotice } from '../../common/chat-protocol.js';
import { byId, html, setText } from '../dom.js';
import { keepAcrossReload } from '../storage.js';
import { LONGEST_LOG, Log } from './log.js';

interface Entry {
  side: 'browser' | 'server' | 'remark';
  name: string;
  text: string;
  /** For one's own message, until the server says that it has it. */
  doubt?: 'sending' | 'unconfirmed' | undefined;
}

const DOUBTS = { sending: 'You · sending…', unconfirmed: 'You · may not have been delivered' };

function draw({ side, name, text, doubt }: Entry, node: HTMLElement = html('div')): HTMLElement {
  node.className = doubt ? `${side} ${doubt}` : side;
  const label = html('span', {}, doubt ? DOUBTS[doubt] : name);
  node.replaceChildren(...(side === 'remark' ? [text] : [label, html('p', { dir: 'auto' }, text)]));
  return node;
}

export class Conversation {
  readonly #log = new Log(byId('messages'));
  readonly #entries: Entry[] = [];
  /** Each settles one's own message that awaits its echo. The server echoes them in order. */
  readonly #awaited: ((change: Partial<Entry>) => void)[] = [];
  #ownName = '';

  constructor() {
    const save = (): string => JSON.stringify([this.#log.dropped, this.#entries]);
    const kept = keepAcrossReload('chat', save);
    const [dropped, entries]: [number, Entry[]] = JSON.parse(kept || '[0, []]');
    this.#log.dropped = dropped;
    for (const entry of entries) this.#add({ ...entry, doubt: entry.doubt && 'unconfirmed' });
    if (kept !== undefined) return;
    this.addRemark(
      'This browser refuses session storage, so a reload will clear the conversation.',
    );
  }

  addRemark(text: string): void {
    this.#add({ side: 'remark', name: '', text });
  }

  addOwnMessage(text: string): void {
    const entry: Entry = { side: 'browser', name: 'You', text, doubt: 'sending' };
    const node = this.#add(entry);
    this.#awaited.push((change) => draw(Object.assign(entry, change), node));
  }

  addNotice(notice: ChatNotice): void {
    if (notice.type === 'welcome') {
      this.#ownName = notice.name;
      this.addRemark(`You are ${notice.name}. Open a second tab to chat; alone, you get an echo.`);
    } else if (notice.type === 'members') {
      const names = notice.names.map((name) => (name === this.#ownName ? `${name} (you)` : name));
      setText('members', `In the room: ${names.join(', ')}`);
    } else if (notice.type === 'said') {
      this.#add({ side: 'server', name: notice.name, text: notice.text });
    } else {
      const { others, text } = notice;
      const fate = others ? `passed on to ${others} other${others > 1 ? 's' : ''}` : 'delivered';
      this.#awaited.shift()?.({ name: `You · ${fate}`, doubt: undefined });
      if (others === 0) this.#add({ side: 'server', name: 'Server echo', text });
    }
  }

  /** No echo can come any more. */
  leave(): void {
    for (const settle of this.#awaited.splice(0)) settle({ doubt: 'unconfirmed' });
    setText('members', 'You are not in the room.');
  }

  #add(entry: Entry): HTMLElement {
    if (this.#entries.push(entry) > LONGEST_LOG) this.#entries.shift();
    const node = draw(entry);
    this.#log.add(node, entry.side === 'browser');
    return node;
  }
}
