// The benchmark of bench/exchange.ts, run in Chromium and in Firefox.
import { bundlePage } from './browser/bundle.js';
import type { Job } from './browser/page.js';
import { BROWSERS, type Browser, runPage, versionOf } from './browser/run.js';
import { environment, print, runCommand, writeJson } from './lib/command.js';
import { type Run, startRun } from './lib/run-log.js';
import { selectSchemes } from './lib/selection.js';
import type { SchemeResult } from './lib/suite.js';

const USAGE = `npm run bench:browser -- [chromium|firefox] [filter...] [options]
  filter         a scheme's name, a part of some names, or "all"; the default is "headline"`;

async function runIn(browser: Browser, job: Job): Promise<Run> {
  const log = startRun(environment(`${browser.name} ${versionOf(browser)}`), job.schemes);
  await runPage<SchemeResult>(
    browser,
    await bundlePage(),
    job,
    (report) => (report.kind === 'result' ? log.add(report.result) : log.notice(report.text)),
    job.seconds,
  );
  return log.finish();
}

await runCommand(USAGE, async ({ filters, seconds, json }) => {
  const names = (word: string, { name }: Browser): boolean =>
    word.toLowerCase() === name.toLowerCase();
  const chosen = BROWSERS.filter((browser) => filters.some((word) => names(word, browser)));
  const rest = filters.filter((word) => !chosen.some((browser) => names(word, browser)));
  const job = { schemes: selectSchemes(rest.length > 0 ? rest : ['headline']), seconds };

  const runs: Run[] = [];
  for (const browser of chosen.length > 0 ? chosen : BROWSERS) {
    if (!browser.program) {
      print(`Note: ${browser.name} is left out: it is not on PATH.`);
      continue;
    }
    runs.push(await runIn(browser, job));
    writeJson(json, runs);
  }
  if (runs.length === 0)
    throw new Error('Put a browser on PATH, or name it in CHROMIUM or FIREFOX.');
});
