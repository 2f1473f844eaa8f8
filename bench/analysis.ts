// Times `analyze` on every named scheme, or on those whose name holds the argument. Each runs in a
// process of its own, so that neither remembered results nor warmed-up code flatter it.
import { execFileSync } from 'node:child_process';
import { schemes } from 'lattice-kem';
import { root } from '../scripts/lib/paths.js';

const TIME_ONE_CALL = `
  import { analyze } from 'lattice-kem/analysis';
  const start = performance.now();
  analyze(process.argv[1]);
  process.stdout.write(String(performance.now() - start));
`;

function firstCallMs(name: string): number {
  const args = ['--input-type=module', '--eval', TIME_ONE_CALL, name];
  return Number(execFileSync(process.execPath, args, { cwd: root, encoding: 'utf8' }));
}

function budgetMs(name: string): number {
  return name.startsWith('AKCN-E8') ? 5000 : 1000;
}

const filter = process.argv[2] ?? '';
const names = schemes
  .map((scheme) => scheme.name)
  .filter((name) => name.toLowerCase().includes(filter.toLowerCase()));
if (names.length === 0) {
  console.error(`No scheme's name contains ${JSON.stringify(filter)}.`);
  process.exit(1);
}

console.log(`First call of analyze() in a fresh process, Node ${process.versions.node}\n`);
let withinBudget = 0;
for (const name of names) {
  const ms = firstCallMs(name);
  const inTime = ms < budgetMs(name);
  if (inTime) withinBudget++;
  const verdict = `${inTime ? 'under' : 'OVER'} ${budgetMs(name)} ms`;
  console.log(`${name.padEnd(28)}${ms.toFixed(0).padStart(6)} ms   ${verdict}`);
}
console.log(`\n${withinBudget} of ${names.length} within budget`);
if (withinBudget < names.length) process.exitCode = 1;
