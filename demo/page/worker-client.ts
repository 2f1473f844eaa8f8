import { PATIENCE_MS } from '../common/link.js';
import type { Count, Job, Reply, Result, Task, Tasks } from './jobs.js';

/** A worker that starts on first use. Wait for each job before asking again. */
export class JobRunner {
  onProgress: ((count: Count) => void) | undefined;
  #worker: Worker | undefined;

  run<Kind extends Task>(task: Kind, ...inputs: Parameters<Tasks[Kind]>): Promise<Result<Kind>> {
    const starting = !this.#worker;
    this.#worker ??= new Worker('/worker.js', { type: 'module' });
    const worker = this.#worker;
    return new Promise((resolve, reject) => {
      const giveUp = (): void => {
        clearTimeout(loading);
        worker.terminate();
        this.#worker = undefined;
        reject(new Error('The worker did not load. Check that “npm start” is still running.'));
      };
      // A server that hangs while the worker's script is fetched causes no error.
      const loading = starting ? setTimeout(giveUp, PATIENCE_MS) : undefined;
      worker.onerror = giveUp;
      worker.onmessage = ({ data }: MessageEvent<Reply>) => {
        if (data === 'loaded') return clearTimeout(loading);
        if ('progress' in data) this.onProgress?.(data.progress);
        else if ('result' in data) resolve(data.result as Result<Kind>);
        else reject(new Error(data.error));
      };
      worker.postMessage({ task, inputs } satisfies Job);
    });
  }

  /** Ends a count early. */
  stop(): void {
    this.#worker?.postMessage('stop' satisfies Job);
  }
}
