// Whole exchanges through the public API, beside other libraries or another build of this one.
import type { KemName } from 'lattice-kem';
import { exchangeBatchMs, measureScheme, STEPS } from './exchange/measure.js';
import { allPeers } from './exchange/peers.js';
import { checkAgreement, exchangeTimer } from './lib/contender.js';
import { interleave } from './lib/interleave.js';
import { HEADLINE, selectSchemes } from './lib/selection.js';
import { type Bench, loadOn, type Row, type Subject } from './lib/subject.js';
import { formatSpeedUp, formatTime } from './lib/table.js';
import { loadRustPeers } from './rust-peers/load.js';

async function besidePeers(scheme: KemName, bench: Bench, seconds: number): Promise<Row[]> {
  const peers = allPeers(loadRustPeers());
  const { entrants, samples } = await measureScheme(scheme, bench, peers, seconds);
  const compared = entrants.filter(({ origin, name }) => origin === 'ours' && name !== 'wasm');
  return [
    [`${scheme}, µs`, ...STEPS, ...compared.map(({ name }) => `${name} is`)],
    ...entrants.map(({ name, tasks }) => [
      `  ${name}`,
      ...STEPS.map((step) => formatTime(samples, tasks[step])),
      ...compared.map((ours) => formatSpeedUp(samples, ours.tasks.exchange, tasks.exchange)),
    ]),
  ];
}

async function besideOther(scheme: KemName, { builds }: Bench, seconds: number): Promise<Row> {
  const batchMs = exchangeBatchMs(seconds / 2);
  const cells: string[] = [];
  for (const build of builds) {
    const kems = [await loadOn(build, scheme), await loadOn(build, scheme, build.other)] as const;
    await checkAgreement(...kems);
    const tasks = kems.map((kem) => ({ run: exchangeTimer(kem), batchMs }));
    const samples = await interleave(tasks, { seconds, warmUpBatches: 8 });
    cells.push(formatTime(samples, tasks[0]), formatSpeedUp(samples, tasks[0], tasks[1]));
  }
  return [scheme, ...cells];
}

export default {
  summary: '[scheme | part of a name | all]...  whole exchanges, beside other libraries',
  portable: true,
  async run(bench) {
    const rows: Row[] = [];
    for (const scheme of selectSchemes(bench.words)) {
      const seconds = bench.seconds ?? (HEADLINE.includes(scheme) ? 6 : 0.5);
      if (bench.builds[0].other) rows.push(await besideOther(scheme, bench, seconds));
      else bench.show(await besidePeers(scheme, bench, seconds));
    }
    const heading = bench.builds.flatMap(({ name }) => [`${name}, µs`, 'speed-up']);
    if (rows.length) bench.show([['Against the other build', ...heading], ...rows]);
  },
} satisfies Subject;
