import { KemError } from '../base/errors.js';

type Watcher = (error: KemError) => void;

/** A server may give one signal to all its channels, and Node warns at the eleventh listener. */
const watchersOf = /* @__PURE__ */ new WeakMap<AbortSignal, Set<Watcher>>();

export function abortError(reason: unknown): KemError {
  return new KemError('ERR_ABORTED', 'The channel was aborted', { cause: reason });
}

function tellWatchers(this: AbortSignal): void {
  for (const watcher of watchersOf.get(this) ?? []) watcher(abortError(this.reason));
}

/** Calls `watcher` on abort, or throws if that has happened. Returns a function to stop watching. */
export function watchAbort(signal: AbortSignal | undefined, watcher: Watcher): () => void {
  if (!signal) return () => {};
  if (signal.aborted) throw abortError(signal.reason);
  const watchers = watchersOf.get(signal) ?? new Set();
  if (watchers.size === 0) signal.addEventListener('abort', tellWatchers);
  watchersOf.set(signal, watchers.add(watcher));
  return () => {
    watchers.delete(watcher);
    if (watchers.size === 0) signal.removeEventListener('abort', tellWatchers);
  };
}
