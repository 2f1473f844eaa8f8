// Safari's engine, as WebKitGTK has it. browsers.test.ts and engines.test.ts run in it too.
import { expect, onTestFinished, test } from 'vitest';
import { openInWebKit } from '../../scripts/lib/webkit.js';
import { demoForThisTest } from '../demo/support.js';
import { haveWebKit } from './support.js';

test.runIf(haveWebKit())("WebKit runs the demo's exchange", async () => {
  const demo = await demoForThisTest();
  const window = await openInWebKit(demo.url);
  onTestFinished(() => window.close());
  await expect.poll(() => demo.log.join(), { timeout: 120_000 }).toMatch(/key agreed/);
});
