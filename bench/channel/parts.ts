// The parts of the benchmark. Rivals take turns within each round, and medians are reported.
import type { KemName } from 'lattice-kem';
import type { Pattern } from 'lattice-kem/channel';
import { ratioByRound, summarize } from '../lib/statistics.js';
import type { Build } from '../lib/subject.js';
import { makeCertificate } from './certificate.js';
import {
  CONCURRENCY,
  connectionRate,
  holdOpen,
  memoryOverTime,
  type Rate,
  transferRate,
} from './loads.js';
import type { ServerProcess } from './server-process.js';
import { type ChannelSetup, type Dial, HOST, type Transport } from './transports.js';

export interface Run {
  readonly server: ServerProcess;
  readonly scheme: KemName;
  readonly quick: boolean;
  readonly build: Build;
}

export interface Report {
  readonly title: string;
  readonly rows: readonly Record<string, string | number>[];
}

const KIB = 1024;
const MIB = 1024 * KIB;
const SCHEMES: readonly KemName[] = ['ML-KEM-768', 'NewHope-1024-CCA', 'FrodoKEM-976-AES'];

function median(rates: readonly Rate[], field: keyof Rate): number {
  return summarize(rates.map((rate) => rate[field])).median;
}

function ratio(ours: readonly Rate[], theirs: readonly Rate[]): number {
  const speeds = (rates: readonly Rate[]) => rates.map(({ perSecond }) => perSecond);
  return ratioByRound(speeds(ours), speeds(theirs)).median;
}

const rounded = (value: number): number => Number(value.toPrecision(3));

function channel(run: Run, scheme = run.scheme, pattern: Pattern = 'pqNK'): ChannelSetup {
  const { name, backend, ours } = run.build;
  return { kind: 'channel', scheme, pattern, folder: ours.folder, build: { name, backend } };
}

async function tls(): Promise<Transport> {
  return { kind: 'tls', certificate: await makeCertificate(HOST) };
}

function nameOf(transport: Transport, { other }: Build): string {
  if (transport.kind === 'channel') {
    const { scheme, pattern, folder } = transport;
    return `${scheme} ${pattern}${folder === other?.folder ? ', other package' : ''}`;
  }
  return transport.kind === 'tls' ? 'TLS 1.3, ECDSA P-256' : 'No encryption';
}

/**
 * Gives TLS, the other package if there is one, ours and `more` a turn at `load` in each round,
 * after one round to warm up. The order alternates, so that none always pays for another's garbage.
 */
async function compare(run: Run, more: Transport[], load: (dial: Dial) => Promise<Rate>) {
  const { server, quick, build } = run;
  const { other } = build;
  const others = other ? [{ ...channel(run), folder: other.folder }] : [];
  const rivals: { name: string; dial: Dial; rates: Rate[] }[] = [];
  for (const transport of [await tls(), ...others, channel(run), ...more]) {
    rivals.push({ name: nameOf(transport, build), dial: await server.start(transport), rates: [] });
  }
  for (let round = 0; round <= (quick ? 3 : 9); round++) {
    for (const { dial, rates } of round % 2 ? rivals.toReversed() : rivals) {
      const rate = await load(dial);
      if (round > 0) rates.push(rate);
    }
  }
  return rivals.map((rival) => {
    const ratioTo = (index: number) => rounded(ratio(rival.rates, rivals[index]?.rates ?? []));
    const ratios = { 'ratio to TLS': ratioTo(0), ...(other && { 'ratio to other': ratioTo(1) }) };
    return { ...rival, ratios };
  });
}

/** With many at a time, the handshakes that arrive in one turn of the event loop share a group. */
async function connections(run: Run): Promise<Report> {
  const rows = [];
  for (const width of [1, CONCURRENCY, 256]) {
    const more: Transport[] = [
      channel(run, run.scheme, 'pqXX'),
      ...SCHEMES.map((name) => channel(run, name)),
    ];
    const load = (dial: Dial) => connectionRate(run.server, dial, Math.max(128, width), width);
    const rivals = await compare(
      run,
      width === CONCURRENCY ? [...more, { kind: 'plain' }] : [],
      load,
    );
    for (const { name, rates, ratios } of rivals) {
      rows.push({
        transport: name,
        'at a time': width,
        'per second': Math.round(median(rates, 'perSecond')),
        ...ratios,
        'server CPU µs': Math.round(median(rates, 'serverMicroseconds')),
        'client CPU µs': Math.round(median(rates, 'clientMicroseconds')),
      });
    }
  }
  return { title: 'Connect, echo once and close', rows };
}

async function bulk(run: Run): Promise<Report> {
  const rows = [];
  for (const direction of ['upload', 'download'] as const) {
    for (const messageBytes of [64 * KIB, MIB]) {
      const load = (dial: Dial) =>
        transferRate(run.server, dial, { direction, messageBytes }, 32 * MIB);
      for (const { name, rates, ratios } of await compare(run, [], load)) {
        const cpu = median(rates, 'serverMicroseconds') + median(rates, 'clientMicroseconds');
        rows.push({
          transfer: `${direction}, ${messageBytes / KIB} KiB messages, ${name}`,
          'MiB/s': Math.round(median(rates, 'perSecond') / MIB),
          ...ratios,
          'CPU µs/MiB': Math.round(MIB * cpu),
        });
      }
    }
  }
  return { title: 'Bulk transfer over one connection', rows };
}

async function open(run: Run): Promise<Report> {
  const { server, quick } = run;
  const count = quick ? 200 : 2000;
  const { open, liveBytesEach } = await holdOpen(server, await server.start(channel(run)), count);
  return {
    title: 'Channels open at once, each of which then echoes',
    rows: [{ open, 'server KiB each': rounded(liveBytesEach / KIB) }],
  };
}

async function memory(run: Run): Promise<Report> {
  const { server, quick } = run;
  const count = quick ? 2000 : 10_000;
  const dial = await server.start(channel(run));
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
