import type { Job, Reply, Results, Task } from './jobs.js';

let worker: Worker | undefined;

/** Runs one job in the worker, starting it if need be. Wait for each job before asking again. */
export function runJob<Kind extends Task>(job: Job<Kind>): Promise<Results[Kind]> {
  worker ??= new Worker('/worker.js', { type: 'module' });
  const current = worker;
  return new Promise((resolve, reject) => {
    current.onmessage = ({ data }: MessageEvent<Reply<Kind>>) => {
      if ('result' in data) resolve(data.result);
      else reject(new Error(data.error));
    };
    current.onerror = () => {
      current.terminate();
      worker = undefined;
      reject(new Error('The worker did not load. Check that “npm start” is still running.'));
    };
    current.postMessage(job);
  });
}
