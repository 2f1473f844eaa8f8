import { findChromium } from '../../scripts/lib/chromium.js';
import { have } from './requirements.js';

export const haveChromium = have('Chromium (on PATH, or named by CHROMIUM)', findChromium());
export { launchChromium } from '../../scripts/lib/chromium.js';
