// Analysis, timing and counting take seconds, so they run here, off the page's thread.
import type { KemName } from 'lattice-kem';
import { analyze, type CustomParameters } from 'lattice-kem/analysis';
import { countFailures, loadCustomKem } from 'lattice-kem/research';
import { exchangeFor, kemLoader, timed } from '../common/kems.js';
import type { Count, Job, Reply, Result } from './jobs.js';

const SAMPLES = 7;
/** Long against the clock's tick, which some browsers round up to a millisecond. */
const SAMPLE_MS = 8;

const load = kemLoader();
const reply = (message: Reply): void => postMessage(message);
let stopper = new AbortController();

async function measure(name: KemName): Promise<Result<'measure'>> {
  const kem = await load(name);
  const samples = Array.from({ length: SAMPLES }, () => {
    const [count, elapsed] = timed(() => exchangeFor(kem, SAMPLE_MS));
    return elapsed / count;
  });
  // The fastest run is the one least disturbed by compilation and by the page's own drawing.
  return { milliseconds: Math.min(...samples), backend: kem.backend };
}

async function count(parameters: CustomParameters, trials: number): Promise<Count> {
  stopper = new AbortController();
  const { signal } = stopper;
  const kem = await loadCustomKem(parameters, { allowInsecure: true });
  const start = performance.now();
  let latest: Count = { trials: 0, failures: 0, milliseconds: 0, backend: kem.backend };
  function onProgress(counted: { trials: number; failures: number }): void {
    latest = { ...latest, ...counted, milliseconds: performance.now() - start };
    reply({ progress: latest });
  }
  try {
    onProgress(await countFailures(kem, { trials, signal, onProgress }));
  } catch (error) {
    if (!signal.aborted) throw error;
  }
  return latest;
}

addEventListener('message', async ({ data }: MessageEvent<Job>) => {
  if (data === 'stop') return stopper.abort();
  try {
    const task = { analyze, measure, count }[data.task];
    reply({ result: await Reflect.apply(task, undefined, data.inputs) });
  } catch (error) {
    reply({ error: (error as Error).message });
  }
});
reply('loaded');
