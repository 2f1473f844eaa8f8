// Analysis and timing take seconds, so they run here, off the page's thread.
import type { KemName } from 'lattice-kem';
import { analyze } from 'lattice-kem/analysis';
import { exchangeFor, kemLoader, timed } from '../../common/kems.js';
import type { Job, Reply, Results } from './jobs.js';

const SAMPLES = 7;
/** Long against the clock's tick, which some browsers round up to a millisecond. */
const SAMPLE_MS = 8;

const load = kemLoader();

async function measure(name: KemName): Promise<Results['measure']> {
  const kem = await load(name);
  const samples = Array.from({ length: SAMPLES }, () => {
    const [count, elapsed] = timed(() => exchangeFor(kem, SAMPLE_MS));
    return elapsed / count;
  });
  // The fastest run is the one least disturbed by compilation and by the page's own drawing.
  return { milliseconds: Math.min(...samples), backend: kem.backend };
}

async function perform({ task, name }: Job): Promise<Reply> {
  try {
    return { result: task === 'measure' ? await measure(name) : analyze(name) };
  } catch (error) {
    return { error: `${name}: ${(error as Error).message}` };
  }
}

addEventListener('message', async ({ data }: MessageEvent<Job>) => {
  postMessage(await perform(data));
});
