// The conversation, which outlasts a reload of its tab.
import type { ChatNotice } from '../../common/chat-protocol.js';
import { appendToLog, byId, html, LONGEST_LOG, setText } from '../dom.js';

interface Entry {
  side: 'browser' | 'server' | 'remark';
  name: string;
  text: string;
}

const STORED = 'conversation';
let entries: Entry[] = [];
let ownName = '';

function draw({ side, name, text }: Entry): void {
  const parts =
    side === 'remark' ? [text] : [html('span', {}, name), html('p', { dir: 'auto' }, text)];
  appendToLog(byId('messages'), html('div', { class: side }, ...parts), side === 'browser');
}

export function restoreConversation(): void {
  entries = JSON.parse(sessionStorage.getItem(STORED) ?? '[]');
  entries.forEach(draw);
  addEventListener('pagehide', () => sessionStorage.setItem(STORED, JSON.stringify(entries)));
}

export function addMessage(side: Entry['side'], name: string, text: string): void {
  const entry = { side, name, text };
  if (entries.push(entry) > LONGEST_LOG) entries.shift();
  draw(entry);
}

export function addRemark(text: string): void {
  addMessage('remark', '', text);
}

export function showMembers(names: readonly string[]): void {
  const list = names.map((name) => (name === ownName ? `${name} (you)` : name)).join(', ');
  setText('members', list ? `In the room: ${list}` : 'You are not in the room.');
}

export function addNotice(notice: ChatNotice): void {
  if (notice.type === 'welcome') {
    ownName = notice.name;
    addRemark(`You are ${notice.name}. Open a second tab to chat; alone, you get an echo.`);
  } else if (notice.type === 'members') showMembers(notice.names);
  else if (notice.type === 'said') addMessage('server', notice.name, notice.text);
  else if (notice.others === 0) addMessage('server', 'Server echo', notice.text);
  else addRemark(`Passed on to ${notice.others} ${notice.others === 1 ? 'other' : 'others'}.`);
}
