// Times one scheme on every backend and peer. The same code runs in Node and in browsers.
import { type Backend, type Kem, KemError, type KemName, loadKem } from 'lattice-kem';
import {
  type AnyKem,
  checkAgreement,
  exchangeTimer,
  type Operation,
  type Peer,
  preparedTimer,
  stepTimers,
  type Timer,
} from './contender.js';
import { interleave, type Task } from './interleave.js';
import { HEADLINE, ringBaseline } from './selection.js';
import { ratioByRound, type Summary, summarize } from './statistics.js';

type ByOperation<Value> = Partial<Record<Operation, Value>> & { readonly exchange: Value };

export interface Row {
  /** One of our backends, or a peer. */
  readonly name: string;
  readonly origin: 'ours' | Peer['origin'];
  /** Differs from the result's scheme in a row that is there as a yardstick. */
  readonly scheme: string;
  readonly microseconds: ByOperation<Summary>;
  /** How many times as fast as this row each backend does a whole exchange. */
  readonly speedUpOf: Partial<Record<Backend, Summary>>;
  /** How many times as fast encapsulation is to a prepared key as to its bytes. */
  readonly preparedSpeedUp?: Summary | undefined;
}

export interface SchemeResult {
  readonly scheme: string;
  readonly rounds: number;
  readonly rows: readonly Row[];
}

export interface Settings {
  readonly backends: readonly Backend[];
  readonly peers: readonly Peer[];
  /** Time spent on each scheme. The default is longer for the headline ones. */
  readonly seconds?: number | undefined;
  notice(text: string): void;
}

interface Entrant extends Pick<Row, 'name' | 'origin' | 'scheme'> {
  readonly timers: ByOperation<Timer>;
}

/**
 * The median of short batches misses the garbage collections, which come every few tens of
 * milliseconds and cost our fastest schemes about a tenth. So batches grow with the time allowed.
 */
function batched(timers: ByOperation<Timer>, seconds: number): ByOperation<Task> {
  const exchangeMs = Math.min(Math.max(10 * seconds, 10), 100);
  const tasks = Object.entries(timers).map(([operation, run]) => [
    operation,
    { run, batchMs: operation === 'exchange' ? exchangeMs : exchangeMs / 5 },
  ]);
  return Object.fromEntries(tasks);
}

async function allTimers(kem: AnyKem, reusable: boolean): Promise<ByOperation<Timer>> {
  return { ...(await stepTimers(kem, reusable)), exchange: exchangeTimer(kem) };
}

/** The scheme on each of `backends` that can run here. */
export async function loadBackends(
  scheme: KemName,
  { backends, notice }: Pick<Settings, 'backends' | 'notice'>,
): Promise<Kem[]> {
  const kems: Kem[] = [];
  for (const backend of backends) {
    try {
      kems.push(await loadKem(scheme, { backend, allowInsecure: true }));
    } catch (error) {
      if (!(error instanceof KemError) || error.code !== 'ERR_BACKEND_UNAVAILABLE') throw error;
      notice(`${backend} is left out: ${error.message}`);
    }
  }
  return kems;
}

/** The peers that have the scheme, can run here, and agree with `ours`. */
async function loadPeers(ours: Kem, { peers, notice }: Settings): Promise<[Peer, AnyKem][]> {
  const loaded: [Peer, AnyKem][] = [];
  for (const peer of peers.filter(({ schemes }) => schemes.test(ours.name))) {
    try {
      const kem = await peer.load(ours.name);
      await checkAgreement(kem, ours);
      loaded.push([peer, kem]);
    } catch (error) {
      notice(`${peer.name} is left out: ${(error as Error).message}`);
    }
  }
  return loaded;
}

/** Other schemes that this one is compared with, and so must share its rounds. */
async function yardsticks(scheme: KemName, settings: Settings): Promise<Entrant[]> {
  if (scheme === 'NewHope-USENIX') {
    const peers = settings.peers.filter(({ origin }) => origin === 'npm');
    const loaded = await loadPeers(await loadKem('ML-KEM-768'), { ...settings, peers });
    return loaded.map(([{ name, origin }, kem]) => ({
      name,
      origin,
      scheme: 'ML-KEM-768',
      timers: { exchange: exchangeTimer(kem) },
    }));
  }
  const baseline = ringBaseline(scheme);
  return (baseline ? await loadBackends(baseline, settings) : []).map((kem) => ({
    name: kem.backend,
    origin: 'ours',
    scheme: kem.name,
    timers: { exchange: exchangeTimer(kem) },
  }));
}

async function enter(scheme: KemName, settings: Settings): Promise<Entrant[]> {
  const kems = await loadBackends(scheme, settings);
  const [first] = kems;
  if (!first) throw new Error(`No backend can run ${scheme} here.`);

  const entrants: Entrant[] = [];
  for (const kem of kems) {
    await checkAgreement(kem, first);
    const timers = { ...(await allTimers(kem, kem.reusable)), prepared: preparedTimer(kem) };
    entrants.push({ name: kem.backend, origin: 'ours', scheme, timers });
  }
  for (const [{ name, origin }, kem] of await loadPeers(first, settings)) {
    entrants.push({ name, origin, scheme, timers: await allTimers(kem, true) });
  }
  return [...entrants, ...(await yardsticks(scheme, settings))];
}

export async function measureScheme(scheme: KemName, settings: Settings): Promise<SchemeResult> {
  const seconds = settings.seconds ?? (HEADLINE.includes(scheme) ? 10 : 0.6);
  const entrants = (await enter(scheme, settings)).map(({ timers, ...identity }) => ({
    ...identity,
    tasks: batched(timers, seconds),
  }));
  const everyTask = entrants.flatMap(({ tasks }) => Object.values(tasks));
  const samples = await interleave(everyTask, { seconds, minimumRounds: 7, warmUpBatches: 4 });

  const ours = entrants.filter((entrant) => entrant.origin === 'ours' && entrant.scheme === scheme);
  const rows = entrants.map(({ tasks, ...identity }): Row => {
    const { exchange, encapsulate, prepared } = tasks;
    const times = Object.entries(tasks).map(([step, task]) => [step, summarize(samples(task))]);
    const speedUps = ours
      .filter((backend) => backend.tasks !== tasks)
      .map(({ name, tasks: own }) => [
        name,
        ratioByRound(samples(exchange), samples(own.exchange)),
      ]);
    return {
      ...identity,
      microseconds: Object.fromEntries(times),
      speedUpOf: Object.fromEntries(speedUps),
      preparedSpeedUp:
        encapsulate && prepared && ratioByRound(samples(encapsulate), samples(prepared)),
    };
  });
  return { scheme, rounds: samples(everyTask[0] as Task).length, rows };
}
