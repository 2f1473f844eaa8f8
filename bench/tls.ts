// Table 5 of the Frodo paper (Bos et al., CCS 2016), on node:https with TLS 1.3 and ECDSA P-256.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { runnableBuilds } from '../scripts/lib/addon-builds.js';
import { makeCertificate } from './channel/certificate.js';
import { compileScript } from './lib/compile.js';
import { interleave, type Task, type Timer } from './lib/interleave.js';
import { summarize } from './lib/statistics.js';
import { type Bench, type Subject, selectParts } from './lib/subject.js';
import { formatSpeedUp, formatSummary } from './lib/table.js';
import type { Actions } from './tls/process.js';

const LATTICE_GROUPS = [
  'newhope',
  'frodorecommended',
  'newhope1024q3329',
  'akcne81024q7681',
  'frodo976aes',
];
const GROUPS = [
  ...LATTICE_GROUPS,
  'X25519MLKEM768',
  ...LATTICE_GROUPS.map((name) => `x25519_${name}`),
];
const PAGES = { '1 B': 1, '1 KiB': 1024, '10 KiB': 10_240, '100 KiB': 102_400 };
const HANDSHAKES = 50_000;
const BATCH = 16;

interface Process {
  ask<Name extends keyof Actions>(
    name: Name,
    ...args: Parameters<Actions[Name]>
  ): Promise<Awaited<ReturnType<Actions[Name]>>>;
  stop(): void;
}

interface Ends {
  readonly server: Process;
  readonly client: Process;
  readonly port: number;
}

function start(script: string): Process {
  const child = fork(script, { execArgv: ['--expose-gc'] }).on('exit', (code, signal) => {
    if (code !== 0) throw new Error(`A process of the benchmark ended with ${signal ?? code}.`);
  });
  return {
    async ask(name, ...args) {
      child.send([name, args]);
      const [[answer]] = await once(child, 'message');
      return answer;
    },
    stop: () => child.disconnect(),
  };
}

/** Every batch has the same connections, so that the cost of starting one favours no group. */
function inBatches(timer: Timer): Task {
  return { run: (count) => timer(count * BATCH), batchMs: 1 };
}

/**
 * The paper's client machine kept its server busy. Here the two share a machine and the client is
 * the slower, so the server's rate is found from the processor time that it spends.
 */
function tasksOf({ server, client, port }: Ends, group: string): { rates: Task[]; time: Task } {
  const onServer = (pageBytes: number) =>
    inBatches(async (count) => {
      const before = await server.ask('processorMs');
      await client.ask('load', port, [group], pageBytes, count);
      return (await server.ask('processorMs')) - before;
    });
  const byTheClock = inBatches((count) => client.ask('load', port, [group], 1, count));
  return {
    rates: [...Object.values(PAGES).map(onServer), byTheClock],
    time: inBatches((count) => client.ask('connectionTime', port, group, count)),
  };
}

async function connections({ seconds = 35, show, note }: Bench, ends: Ends): Promise<void> {
  const { client, port } = ends;
  const baseline = { group: 'X25519', ...tasksOf(ends, 'X25519') };
  const others = GROUPS.map((group) => ({ group, ...tasksOf(ends, group) }));
  const entrants = [baseline, ...others];
  await client.ask('load', port, GROUPS, 1, 1000);
  const tasks = entrants.flatMap(({ rates, time }) => [...rates, time]);
  const samples = await interleave(tasks, { seconds, warmUpBatches: 1 });
  const figure = (task: Task, convert: (microseconds: number) => number): string =>
    formatSummary(summarize(samples(task).map((batch) => convert(batch / BATCH))));

  const columns = [...Object.keys(PAGES), '1 B, both ends'];
  const rows = [['Connections a second', ...columns, 'Time, ms', 'Handshake, B']];
  for (const { group, rates, time } of entrants) {
    rows.push([
      group,
      ...rates.map((task) => figure(task, (microseconds) => 1e6 / microseconds)),
      figure(time, (microseconds) => microseconds / 1000),
      String(await client.ask('handshakeBytes', port, group)),
    ]);
  }
  show(rows);
  show([
    ['As a ratio to X25519', ...columns, 'Time'],
    ...others.map(({ group, rates, time }) => [
      group,
      ...rates.map((task, column) => formatSpeedUp(samples, task, baseline.rates[column])),
      formatSpeedUp(samples, baseline.time, time),
    ]),
  ]);
  note(
    'The first four columns count by the processor time of the server alone, and the fifth by the clock.\n' +
      'Time runs from opening a connection to the first byte of the answer, on an idle server.',
  );
}

async function memory({ show }: Bench, { server, client, port }: Ends): Promise<void> {
  const readings = { server: [] as string[], client: [] as string[] };
  const mebibytes = async (end: Process) => ((await end.ask('residentBytes')) / 2 ** 20).toFixed(1);
  for (let tenth = 0; tenth < 10; tenth++) {
    await client.ask('load', port, GROUPS, 1, HANDSHAKES / 10);
    readings.server.push(await mebibytes(server));
    readings.client.push(await mebibytes(client));
  }
  show([
    [`Resident MiB after each tenth of ${HANDSHAKES} handshakes`],
    ...Object.entries(readings).map(([end, figures]) => [`  ${end}`, ...figures]),
  ]);
}

const PARTS = { connections, memory };

export default {
  summary:
    '[connections] [memory]: HTTPS over each TLS group; memory over 50,000 handshakes if named',
  async run(bench) {
    const words = bench.words.length > 0 ? bench.words : ['connections'];
    const parts = selectParts(words, ['connections', 'memory']);
    const script = await compileScript('tls/process');
    const certificate = await makeCertificate('127.0.0.1');
    bench.note(`The provider always runs the fastest build, here ${runnableBuilds()[0]}.`);
    for (const part of parts) {
      const [server, client] = [start(script), start(script)];
      try {
        const port = await server.ask('serve', certificate, PAGES['100 KiB']);
        await PARTS[part](bench, { server, client, port });
      } finally {
        server.stop();
        client.stop();
      }
    }
  },
} satisfies Subject;
