import { startChatView } from './chat/view.js';
import { startCompareView } from './compare/view.js';
import { startDesignView } from './design/view.js';
import { startExchangeView } from './exchange/view.js';
import { startSealView } from './seal/view.js';
import { startTabs } from './tabs.js';

startTabs({
  exchange: startExchangeView,
  seal: startSealView,
  chat: startChatView,
  compare: startCompareView,
  design: startDesignView,
});
