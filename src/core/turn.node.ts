import { nextTurn as nextMessage } from './turn.js';

interface Runtime {
  nextTick(callback: () => void): void;
  /** From Node 20.16. */
  getBuiltinModule?(name: 'node:timers/promises'): { scheduler?: { yield?(): Promise<void> } };
}

let endOfTurn: (() => Promise<void>) | undefined;

/**
 * Resolves once this turn's I/O callbacks have all run. `scheduler.yield` is `setImmediate` under
 * a name that fake timers leave alone.
 *
 * `onIdle` is called when the present microtasks have run out. That ends the slice, so the calls
 * that the turn's other callbacks make will wait, and run together.
 */
export function nextTurn(onIdle: () => void): Promise<void> {
  const runtime: Runtime | undefined = globalThis.process;
  if (!endOfTurn) {
    const scheduler = runtime?.getBuiltinModule?.('node:timers/promises')?.scheduler;
    endOfTurn = scheduler?.yield?.bind(scheduler) ?? (() => nextMessage(onIdle));
  }
  runtime?.nextTick(onIdle);
  return endOfTurn();
}
