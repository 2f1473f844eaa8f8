// The parts of the benchmark. Rivals take turns within each round, and medians are reported.
import type { KemName } from 'lattice-kem';
import type { Pattern } from 'lattice-kem/channel';
import { makeCertificate } from './certificate.js';
import {
  CONCURRENCY,
  connectionRate,
  holdOpen,
  latencies,
  memoryOverTime,
  type Rate,
  type Transfer,
  transferRate,
} from './loads.js';
import type { ServerProcess } from './server-process.js';
import { type ChannelSetup, HOST, type Transport } from './transports.js';

export interface Run {
  readonly server: ServerProcess;
  readonly scheme: KemName;
  readonly quick: boolean;
  /** The folder of another build of the package, to compare with. */
  readonly other: string | undefined;
}

export interface Report {
  readonly title: string;
  readonly rows: readonly Record<string, string | number>[];
}

const KIB = 1024;
const MIB = 1024 * KIB;
const SCHEMES: readonly KemName[] = ['ML-KEM-768', 'NewHope-1024-CCA', 'FrodoKEM-976-AES'];

function quantile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor(share * values.length)] as number;
}

function median(rates: readonly Rate[], field: keyof Rate): number {
  const values = rates.map((rate) => rate[field]);
  return quantile(values, 0.5);
}

/** The median over rounds of each round's own ratio, which cancels drift in the machine's speed. */
function ratio(ours: readonly Rate[], theirs: readonly Rate[]): number {
  const ratios = ours.map(({ perSecond }, round) => perSecond / (theirs[round] as Rate).perSecond);
  return quantile(ratios, 0.5);
}

const rounded = (value: number): number => Number(value.toPrecision(3));

function channel(scheme: KemName, pattern: Pattern = 'pqNK'): ChannelSetup {
  return { kind: 'channel', scheme, pattern };
}

async function tls(): Promise<Transport> {
  return { kind: 'tls', certificate: await makeCertificate(HOST) };
}

function nameOf(transport: Transport): string {
  if (transport.kind === 'channel') {
    const { scheme, pattern, flowControl, folder } = transport;
    return `${scheme} ${pattern}${flowControl ? ', flow control' : ''}${folder ? ', other build' : ''}`;
  }
  return transport.kind === 'tls' ? 'TLS 1.3, ECDSA P-256' : 'No encryption';
}

async function connections({ server, scheme, quick, other }: Run): Promise<Report> {
  const [rounds, count] = quick ? [3, 100] : [7, 200];
  const enter = async (transport: Transport) => {
    const dial = await server.start(transport);
    await connectionRate(server, dial, count);
    return { name: nameOf(transport), dial, rates: [] as Rate[], times: [] as number[] };
  };
  const rival = await enter(await tls());
  const ours = await enter(channel(scheme));
  const release = await enter({ ...channel(scheme), folder: other });
  const all = [rival, release, ours, await enter({ ...channel(scheme), flowControl: true })];
  all.push(await enter(channel(scheme, 'pqXX')));
  for (const name of SCHEMES) all.push(await enter(channel(name)));
  all.push(await enter({ kind: 'plain' }));
  for (let round = 1; round <= rounds; round++) {
    for (const { dial, rates, times } of all) {
      rates.push(await connectionRate(server, dial, count));
      times.push(...(await latencies(dial, count / 10)));
    }
  }
  return {
    title: `Connect, echo and close, ${CONCURRENCY} at a time; latency to the echo, one at a time`,
    rows: all.map(({ name, rates, times }) => ({
      transport: name,
      'per second': Math.round(median(rates, 'perSecond')),
      'ratio to TLS': rounded(ratio(rates, rival.rates)),
      'ratio to other': rounded(ratio(rates, release.rates)),
      'median ms': rounded(quantile(times, 0.5)),
      'p95 ms': rounded(quantile(times, 0.95)),
      'server CPU µs': Math.round(median(rates, 'serverMicroseconds')),
      'client CPU µs': Math.round(median(rates, 'clientMicroseconds')),
    })),
  };
}

async function bulk({ server, scheme, quick }: Run): Promise<Report> {
  const [rounds, total] = quick ? [3, 32 * MIB] : [7, 64 * MIB];
  const dials = {
    TLS: await server.start(await tls()),
    default: await server.start(channel(scheme)),
    'flow control': await server.start({ ...channel(scheme), flowControl: true }),
  };
  const transfers = (['upload', 'download'] as const).flatMap((direction) =>
    [64 * KIB, MIB].map((messageBytes): Transfer => ({ direction, messageBytes })),
  );
  const rows = [];
  for (const transfer of transfers) {
    const name = `${transfer.direction}, ${transfer.messageBytes / KIB} KiB messages`;
    const rivals = Object.entries(dials).map(([mode, dial]) => ({
      mode,
      dial,
      rates: [] as Rate[],
    }));
    for (let round = 0; round < rounds; round++) {
      for (const { dial, rates } of rivals) {
        rates.push(await transferRate(server, dial, transfer, total));
      }
    }
    for (const { mode, rates } of rivals) {
      const cpu = median(rates, 'serverMicroseconds') + median(rates, 'clientMicroseconds');
      rows.push({
        transfer: `${name}, ${mode}`,
        'MiB/s': Math.round(median(rates, 'perSecond') / MIB),
        'ratio to TLS': rounded(ratio(rates, rivals[0]?.rates ?? [])),
        'CPU µs/MiB': Math.round(MIB * cpu),
      });
    }
  }
  return { title: 'Bulk transfer over one connection', rows };
}

async function open({ server, scheme, quick }: Run): Promise<Report> {
  const count = quick ? 200 : 2000;
  const { open, liveBytesEach } = await holdOpen(
    server,
    await server.start(channel(scheme)),
    count,
  );
  return {
    title: 'Channels open at once, each of which then echoes',
    rows: [{ open, 'server KiB each': rounded(liveBytesEach / KIB) }],
  };
}

async function memory({ server, scheme, quick }: Run): Promise<Report> {
  const count = quick ? 2000 : 20_000;
  const dial = await server.start(channel(scheme));
  const samples = await memoryOverTime(server, dial, count);
  return {
    title: "The server's memory after garbage collection",
    rows: samples.map(({ connections, liveBytes, residentBytes }) => ({
      connections,
      'heap and buffers KiB': Math.round(liveBytes / KIB),
      'resident MiB': Math.round(residentBytes / MIB),
    })),
  };
}

export const PARTS: Readonly<Record<string, (run: Run) => Promise<Report>>> = {
  connections,
  bulk,
  open,
  memory,
};
