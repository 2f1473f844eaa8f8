// HPKE beside npm's hpke in Node, Chromium and Firefox, and a long message in Node.
import { run, versionText } from '../scripts/lib/process.js';
import { ensureTool, NEWEST_NODE } from '../scripts/lib/toolchain.js';
import { BROWSERS, type Browser, versionOf } from './browser/run.js';
import type { Comparison, Job, Scheme } from './hpke/compare.js';
import { callInBrowser } from './hpke/in-browser.js';
import { formatLongMessages, measureLongMessages } from './hpke/long.js';
import {
  describeEnvironment,
  environment,
  print,
  runCommand,
  selectParts,
  writeJson,
} from './lib/command.js';
import { formatSummary, formatTable, LEGEND } from './lib/table.js';

const PARTS = ['node', 'chromium', 'firefox', 'long'] as const;
const USAGE = `npm run bench:hpke -- [${PARTS.join('|')}...] [options]`;

/** Firefox's WebCrypto has no KEM. */
const RUNTIMES: Record<string, { peers: Job['peers']; targets: Record<Scheme, number> }> = {
  node: { peers: ['WebCrypto'], targets: { 'X-Wing': 6, 'ML-KEM-768': 10 } },
  chromium: { peers: ['WebCrypto'], targets: { 'X-Wing': 1.5, 'ML-KEM-768': 3 } },
  firefox: { peers: ['noble', 'noble and WebCrypto'], targets: { 'X-Wing': 10, 'ML-KEM-768': 10 } },
};

function formatComparisons(
  comparisons: readonly Comparison[],
  targets: Record<Scheme, number>,
): string {
  const rows = comparisons.map(({ scheme, backend, peer, ours, theirs, speedUp }) => [
    `${scheme}, ${backend}`,
    `hpke on ${peer}`,
    formatSummary(ours),
    formatSummary(theirs),
    formatSummary(speedUp, 'x'),
    `${speedUp.median < targets[scheme] ? 'SHORT of' : 'meets'} ${targets[scheme]}`,
  ]);
  return formatTable(
    [['Seal and open 1 KiB', 'Against', 'our µs', 'their µs', 'speed-up', 'target'], ...rows],
    2,
  );
}

async function compareInNode(job: Job): Promise<[runtime: string, Comparison[]]> {
  const node = await ensureTool(NEWEST_NODE);
  const args = ['--import=tsx', 'bench/hpke/compare-process.ts', JSON.stringify(job)];
  return [`Node ${versionText(node).trim().slice(1)}`, JSON.parse(await run(node, args))];
}

async function compareInBrowser(name: string, job: Job): Promise<[runtime: string, Comparison[]]> {
  const browser = BROWSERS.find((candidate) => candidate.name.toLowerCase() === name) as Browser;
  const comparisons = await callInBrowser<Comparison[]>(
    browser,
    'bench/hpke/compare.ts',
    'compare',
    job,
  );
  return [`${browser.name} ${versionOf(browser)}`, comparisons];
}

await runCommand(USAGE, async ({ filters, seconds = 3, json }) => {
  const report: Record<string, unknown> = {};
  print(`HKDF-SHA256 and AES-128-GCM, to an imported key. ${LEGEND}`);
  for (const part of selectParts(filters, PARTS)) {
    const settings = RUNTIMES[part];
    if (settings) {
      const job = { peers: settings.peers, seconds };
      const [runtime, comparisons] = await (part === 'node'
        ? compareInNode(job)
        : compareInBrowser(part, job));
      const where = environment(runtime);
      report[part] = { ...where, comparisons };
      print(`${describeEnvironment(where)}\n${formatComparisons(comparisons, settings.targets)}`);
    } else {
      const results = await measureLongMessages(process.execPath);
      report[part] = { ...environment(), results };
      print(`${describeEnvironment(environment())}\n${formatLongMessages(results)}`);
    }
    writeJson(json, report);
  }
});
