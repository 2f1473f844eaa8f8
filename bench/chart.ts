// Draws the README's chart: `tsx bench/chart.ts <file from npm run bench -- --json> [chart.svg]`.
import { readFileSync, writeFileSync } from 'node:fs';
import { fromRoot } from '../scripts/lib/paths.js';
import { drawChart } from './lib/chart.js';

const [input, output = fromRoot('docs/speed.svg')] = process.argv.slice(2);
try {
  if (!input) throw new Error('Name a file that `npm run bench -- --json <file>` wrote.');
  writeFileSync(output, drawChart(JSON.parse(readFileSync(input, 'utf8'))));
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
