import type { Count, Job, Reply, Result, Task, Tasks } from './jobs.js';

/** A worker that starts on first use. Wait for each job before asking again. */
export class JobRunner {
  onProgress: ((count: Count) => void) | undefined;
  #worker: Worker | undefined;

  run<Kind extends Task>(task: Kind, ...inputs: Parameters<Tasks[Kind]>): Promise<Result<Kind>> {
    this.#worker ??= new Worker('/worker.js', { type: 'module' });
    const worker = this.#worker;
    return new Promise((resolve, reject) => {
      worker.onmessage = ({ data }: MessageEvent<Reply>) => {
        if ('progress' in data) this.onProgress?.(data.progress);
        else if ('result' in data) resolve(data.result as Result<Kind>);
        else reject(new Error(data.error));
      };
      worker.onerror = () => {
        worker.terminate();
        this.#worker = undefined;
        reject(new Error('The worker did not load. Check that “npm start” is still running.'));
      };
      worker.postMessage({ task, inputs } satisfies Job);
    });
  }

  /** Ends a count early. */
  stop(): void {
    this.#worker?.postMessage('stop' satisfies Job);
  }
}
