import { writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { fromRoot } from '../scripts/lib/paths.js';
import { barsOf, drawChart, type Panel } from './exchange/chart.js';
import { measureScheme } from './exchange/measure.js';
import { allPeers } from './exchange/peers.js';
import type { Build, Subject } from './lib/subject.js';
import { loadRustPeers } from './rust-peers/load.js';

const SCHEMES = ['ML-KEM-768', 'X-Wing', 'FrodoKEM-976-SHAKE'] as const;

export default {
  summary: "measures and redraws the README's chart",
  async run({ builds: [fastest, ...rest], seconds = 8, note }) {
    const builds: [Build, ...Build[]] = [
      fastest,
      ...rest.filter(({ name }) => name === 'wasm-simd'),
    ];
    const peers = allPeers(loadRustPeers());
    const panels: Panel[] = [];
    for (const scheme of SCHEMES) {
      const { entrants, samples } = await measureScheme(scheme, { builds, note }, peers, seconds);
      panels.push({ scheme, bars: barsOf(entrants, samples) });
    }
    const where = `Node ${process.versions.node} on ${cpus()[0]?.model.trim()}`;
    writeFileSync(fromRoot('docs/speed.svg'), drawChart(panels, where));
    note('Wrote docs/speed.svg.');
  },
} satisfies Subject;
