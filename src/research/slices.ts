// Runs long work in short slices, between which the event loop turns and a signal is heard.
import { KemError, wrongType } from '../base/errors.js';

export interface Watch<Progress> {
  /** Stops the work, which then rejects with `ERR_ABORTED`. */
  readonly signal?: AbortSignal | undefined;
  /** Called between slices, and once at the end. If it throws, the work rejects with its error. */
  readonly onProgress?: ((progress: Progress) => void) | undefined;
}

/** A browser delays each timer by up to 4 ms, which shorter slices would feel. */
const SLICE_MS = 25;

/** `work` yields its progress wherever it may be paused, and last when it is done. */
export async function runInSlices<Progress, Result>(
  work: Generator<Progress, Result>,
  { signal, onProgress }: Watch<Progress>,
): Promise<Result> {
  if (signal !== undefined && typeof signal?.aborted !== 'boolean') {
    throw wrongType('signal', 'an AbortSignal', signal);
  }
  if (onProgress !== undefined && typeof onProgress !== 'function') {
    throw wrongType('onProgress', 'a function', onProgress);
  }
  let progress: Progress | undefined;
  for (;;) {
    if (signal?.aborted) {
      throw new KemError('ERR_ABORTED', 'The work was aborted by its signal', {
        cause: signal.reason,
      });
    }
    const end = performance.now() + SLICE_MS;
    let step = work.next();
    for (; !step.done; step = work.next()) {
      progress = step.value;
      if (performance.now() >= end) break;
    }
    onProgress?.(progress as Progress);
    if (step.done) return step.value;
    await new Promise((resume) => setTimeout(resume));
  }
}
