import { startExchangeView } from './exchange/view.js';

startExchangeView();
