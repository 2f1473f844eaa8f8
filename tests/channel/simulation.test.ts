// SCHEDULES=200000 runs more schedules, and FIRST_SEED=n with SCHEDULES=1 repeats one.
import { readFile } from 'node:fs/promises';
import { build } from 'esbuild';
import * as library from 'lattice-kem/channel';
import { expect, test } from 'vitest';
import { root } from '../../scripts/lib/paths.js';
import { useFakeClock } from './clock.js';
import { simulate } from './simulation/run.js';

const SCHEDULES = Number(process.env.SCHEDULES ?? 2000);
const FIRST_SEED = Number(process.env.FIRST_SEED ?? 0);

test(`${SCHEDULES} schedules keep every promise`, {
  timeout: 180_000 + 100 * SCHEDULES,
}, async () => {
  useFakeClock();
  const counts = {};
  for (let seed = FIRST_SEED; seed < FIRST_SEED + SCHEDULES; seed++) {
    const { faults, ends } = await simulate(library, seed);
    expect(faults, `seed ${seed}`).toEqual([]);
    for (const end of ends) counts[end] = (counts[end] ?? 0) + 1;
  }
  if (process.env.SCHEDULES) return console.log('How the sides ended:', counts);
  const failures = ['ABORTED', 'BUFFER_FULL', 'CONNECTION_LOST', 'MESSAGE_TOO_LARGE', 'TIMEOUT'];
  expect(Object.keys(counts).sort()).toEqual([...failures.map((name) => `ERR_${name}`), 'clean']);
});

/** The channel, built from its source with one piece of one file replaced. */
async function withFault(file, original, faulty) {
  const plant = async ({ path }) => {
    const source = await readFile(path, 'utf8');
    expect(source).toContain(original);
    return { contents: source.replace(original, faulty), loader: 'ts' };
  };
  const filter = new RegExp(`channel[/\\\\]${file}\\.ts$`);
  const { outputFiles } = await build({
    entryPoints: [`${root}/src/entries/channel.ts`],
    bundle: true,
    external: ['*.wasm'],
    write: false,
    globalName: 'channel',
    plugins: [{ name: 'plant', setup: (bundler) => bundler.onLoad({ filter }, plant) }],
  });
  return new Function(`${outputFiles[0].text}; return channel`)();
}

/** A fault's kind, the first seed that shows it, and the file, text and replacement that plant it. */
const FAULTS = {
  'parts out of order': ['wrong message', 12, 'outbox', 'records.reverse()', 'records'],
  'a part out of place': ['wrong message', 12, 'records', 'index * MAX_BODY_BYTES', '0'],
  'a close without a receipt': ['loss', 77, 'outbox', ' && this.#credits.isAllConfirmed', ''],
  'a close that overtakes a message': ['loss', 468, 'outbox', '!message && this', 'this'],
  'a timer that ends cleanly': ['loss', 423, 'open-channel', '(this.#explainStall())', '()'],
  'a close over unread messages': ['cut off', 32, 'inbox', 'this.held === 0 && ', ''],
  'a close over a message in hand': ['cut off', 10, 'inbox', ' && this.#holders.size === 0', ''],
  'a close after a loop was left': ['cut off', 20, 'inbox', ' && !this.#wasAbandoned', ''],
  'credit for a full buffer': ['memory', 346, 'open-channel', '=> window - ', '=> window + '],
  'a sender that never waits': ['memory', 238, 'link', '> HIGH_WATER_BYTES', '> Infinity'],
  'pings taken for progress': ['hang', 42, 'open-channel', '#credits.timesMoved', '#recordsHeard'],
  'a drain without a timeout': ['hang', 43, 'open-channel', '  this.#watchClosing();', ''],
  'silence that is never noticed': ['hang', 0, 'open-channel', 'PERIODS = 3', 'PERIODS = 30'],
  'a part of a record ignored': [
    'needless failure',
    931,
    'link',
    'onPartOfFrame?.(length)',
    'ending',
  ],
  'a long record unannounced': ['needless failure', 378, 'outbox', 'if (announcement)', 'if (0)'],
};

test.each(Object.entries(FAULTS))('the simulation finds %s', async (_, [kind, first, ...edit]) => {
  const planted = await withFault(...edit);
  useFakeClock();
  for (let seed = first; seed < 2000; seed++) {
    const { faults } = await simulate(planted, seed);
    if (faults.some((fault) => fault.startsWith(kind))) return;
  }
  expect.unreachable('No schedule showed the fault');
});
