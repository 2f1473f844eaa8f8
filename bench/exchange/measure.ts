// Times one scheme on our builds and on the peers that have it.
import type { Kem, KemName } from 'lattice-kem';
import {
  type AnyKem,
  checkAgreement,
  exchangeTimer,
  importedTimers,
  type Peer,
  stepTimers,
} from '../lib/contender.js';
import { interleave, type Samples, type Task, type Timer } from '../lib/interleave.js';
import { type Bench, loadOn } from '../lib/subject.js';

export const STEPS = ['generate', 'encapsulate', 'imported', 'decapsulate', 'exchange'] as const;

export interface Entrant {
  /** One of our builds, or a peer. */
  readonly name: string;
  readonly origin: 'ours' | Peer['origin'];
  readonly tasks: Partial<Record<(typeof STEPS)[number], Task>> & { readonly exchange: Task };
}

/**
 * The median of short batches misses the garbage collections, which come every few tens of
 * milliseconds and cost our fastest schemes about a tenth. So batches grow with the time allowed.
 */
export const exchangeBatchMs = (seconds: number): number =>
  Math.min(Math.max(10 * seconds, 10), 100);

/** The peers that have the scheme, can run here, and agree with `ours`. */
async function loadPeers(ours: Kem, peers: readonly Peer[], note: Bench['note']) {
  const loaded: [Peer, AnyKem][] = [];
  for (const peer of peers.filter(({ schemes }) => schemes.test(ours.name))) {
    try {
      const kem = await peer.load(ours.name);
      await checkAgreement(kem, ours);
      loaded.push([peer, kem]);
    } catch (error) {
      note(`${peer.name} is left out: ${(error as Error).message}`);
    }
  }
  return loaded;
}

export async function measureScheme(
  scheme: KemName,
  { builds, note }: Pick<Bench, 'builds' | 'note'>,
  peers: readonly Peer[],
  seconds: number,
): Promise<{ entrants: Entrant[]; samples: Samples }> {
  const batchMs = exchangeBatchMs(seconds);
  const tasksOf = (kem: AnyKem, steps: Record<string, Timer>): Entrant['tasks'] => ({
    ...Object.fromEntries(
      Object.entries(steps).map(([step, run]) => [step, { run, batchMs: batchMs / 5 }]),
    ),
    exchange: { run: exchangeTimer(kem), batchMs },
  });

  const first = await loadOn(builds[0], scheme);
  const entrants: Entrant[] = [];
  for (const build of builds) {
    const kem = await loadOn(build, scheme);
    await checkAgreement(kem, first);
    const imported = importedTimers(kem, false).encapsulate;
    const steps = { ...(await stepTimers(kem, kem.reusable)), imported };
    entrants.push({ name: build.name, origin: 'ours', tasks: tasksOf(kem, steps) });
  }
  for (const [{ name, origin }, kem] of await loadPeers(first, peers, note)) {
    entrants.push({ name, origin, tasks: tasksOf(kem, await stepTimers(kem, true)) });
  }
  const tasks = entrants.flatMap((entrant) => Object.values(entrant.tasks));
  return { entrants, samples: await interleave(tasks, { seconds }) };
}
