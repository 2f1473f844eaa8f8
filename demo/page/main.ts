import { startChatView } from './chat/view.js';
import { startCompareView } from './compare/view.js';
import { startExchangeView } from './exchange/view.js';
import { startTabs } from './tabs.js';

startTabs({ exchange: startExchangeView, chat: startChatView, compare: startCompareView });
