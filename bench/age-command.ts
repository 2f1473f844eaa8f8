import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import {
  appendFileSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { fromRoot } from '../scripts/lib/paths.js';
import { findOnPath, versionText } from '../scripts/lib/process.js';
import { interleave, type Task, timeAsyncCalls } from './lib/interleave.js';
import { summarize } from './lib/statistics.js';
import type { Bench, Subject } from './lib/subject.js';
import { formatNumber, formatSpeedUp, formatSummary } from './lib/table.js';

const MEGABYTES = 1000;

/** Each job's arguments for our command and for age, which does not flush a file to the disk. */
const JOBS = [
  ['encrypt, output dropped', 'encrypt -R pub plain > /dev/null', '-R pub plain > /dev/null'],
  ['decrypt, output dropped', 'decrypt -i key sealed > /dev/null', '-d -i key sealed > /dev/null'],
  ['encrypt -o, which we alone flush', 'encrypt -R pub -o out plain', '-R pub -o out plain'],
  ['decrypt -o, which we alone flush', 'decrypt -i key -o out sealed', '-d -i key -o out sealed'],
] as const;

/** Makes Node write its peak memory in kilobytes to the file that PEAK names. */
const REPORT_PEAK = `process.on('exit', () =>
  require('node:fs').writeFileSync(process.env.PEAK, String(process.resourceUsage().maxRSS)));`;

/** Runs a line of shell in which `lk` is our command, and gives its output. */
async function shell(cwd: string, line: string, variables: NodeJS.ProcessEnv = {}) {
  const env = {
    ...process.env,
    NODE: process.execPath,
    CLI: fromRoot('dist/node/cli.js'),
    ...variables,
  };
  const script = `lk() { "$NODE" "$CLI" "$@"; }; ${line}`;
  return (await promisify(execFile)('sh', ['-c', script], { cwd, env })).stdout;
}

async function speed(folder: string, age: string, { seconds = 0, show }: Bench): Promise<void> {
  const megabyte = randomBytes(1e6);
  for (let count = 0; count < MEGABYTES; count++) appendFileSync(join(folder, 'plain'), megabyte);
  // This checks the two against each other, and leaves nothing for the disk to catch up on.
  const prepare = 'lk encrypt -R pub -o sealed plain && "$AGE" -d -i key sealed | cmp - plain';
  await shell(folder, `${prepare} && sync plain`, { AGE: age });
  const taskOf = (line: string): Task => ({
    batchMs: 0,
    async run(count) {
      const elapsed = await timeAsyncCalls(count, () => shell(folder, line, { AGE: age }));
      rmSync(join(folder, 'out'), { force: true });
      return elapsed;
    },
  });
  const jobs = JOBS.map(([label, ours, theirs]) => ({
    label,
    tasks: [taskOf(`lk ${ours}`), taskOf(`"$AGE" ${theirs}`)] as const,
  }));
  const plan = { seconds, minimumRounds: 3, warmUpBatches: 0 };
  const samples = await interleave(
    jobs.flatMap(({ tasks }) => tasks),
    plan,
  );
  const rate = (task: Task) =>
    formatSummary(summarize(samples(task).map((microseconds) => (1e6 * MEGABYTES) / microseconds)));
  show([
    ['1 GB, start included', 'MB/s', `age ${versionText(age).trim()}`, 'against age'],
    ...jobs.map(({ label, tasks }) => [
      `  ${label}`,
      ...tasks.map(rate),
      formatSpeedUp(samples, ...tasks),
    ]),
  ]);
}

async function memory(folder: string, { show }: Bench): Promise<void> {
  const at = (name: string) => join(folder, name);
  writeFileSync(at('peak.cjs'), REPORT_PEAK);
  writeFileSync(at('zeros'), '');
  const variables = { NODE_OPTIONS: '--require ./peak.cjs' };
  const peak = (name: string) => formatNumber(Number(readFileSync(at(name), 'utf8')) * 1024e-6);
  await shell(folder, 'PEAK=idle "$NODE" -e ""', variables);
  const rows = [[`Peak MB, where an idle Node takes ${peak('idle')}`, 'encrypt', 'decrypt']];
  for (const [megabytes, stall] of [
    [200, 0],
    [2000, 0],
    [2000, 3],
  ] as const) {
    truncateSync(at('zeros'), megabytes * 1e6);
    const pipeline = 'PEAK=first lk encrypt -R pub zeros | PEAK=second lk decrypt -i key';
    const count = await shell(folder, `${pipeline} | (sleep ${stall}; wc -c)`, variables);
    if (Number(count) !== megabytes * 1e6) throw new Error(`${count.trim()} bytes came back.`);
    rows.push([
      `  ${megabytes} MB${stall ? `, to a reader that waits ${stall} s` : ''}`,
      peak('first'),
      peak('second'),
    ]);
  }
  show(rows);
}

export default {
  summary: "[AGE]: the command's speed on 1 GB against that program, Go's age, and its memory",
  async run(bench) {
    const [given] = bench.words;
    const age = given ? resolve(process.env.INIT_CWD ?? '', given) : findOnPath('age');
    const folder = mkdtempSync(join(tmpdir(), 'lattice-kem-age-'));
    try {
      await shell(folder, 'lk keygen --format age -o key > pub');
      if (age) await speed(folder, age, bench);
      else bench.note('For the speed, name age 1.3 or later, or put it on PATH.');
      await memory(folder, bench);
    } finally {
      rmSync(folder, { recursive: true });
    }
  },
} satisfies Subject;
