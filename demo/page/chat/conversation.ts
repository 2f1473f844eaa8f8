import type { ChatNotice } from '../../common/chat-protocol.js';
import { appendToLog, byId, html } from '../dom.js';

export function addMessage(side: 'browser' | 'server', name: string, text: string): void {
  const bubble = html('p', { dir: 'auto' }, text);
  appendToLog(byId('messages'), html('div', { class: side }, html('span', {}, name), bubble));
}

export function addRemark(text: string): void {
  appendToLog(byId('messages'), html('div', { class: 'remark' }, text));
}

export function addNotice(notice: ChatNotice): void {
  if (notice.type === 'welcome') {
    addRemark(`You are ${notice.name}. Open a second tab to chat; alone, you get an echo.`);
  } else if (notice.type === 'said') addMessage('server', notice.name, notice.text);
  else if (notice.others === 0) addMessage('server', 'Server echo', notice.text);
  else addRemark(`Passed on to ${notice.others} ${notice.others === 1 ? 'other' : 'others'}.`);
}
