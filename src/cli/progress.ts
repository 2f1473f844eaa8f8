// One line on a terminal that says how much of a long input has been read.
import type { Input } from './input.js';

const INTERVAL_MS = 250;

const megabytes = (bytes: number) => `${Math.round(bytes / 1e6)} MB`;

/** It is drawn only as data passes, so it never covers the prompt of another program. */
export function progressOf({ size, isTerminal }: Input, output: string) {
  const isShown = process.stderr.isTTY && !isTerminal && !(output === '-' && process.stdout.isTTY);
  let [done, drawnAt, width] = [0, performance.now(), 0];
  // Spaces erase the old line, since not every terminal knows the escape for that.
  const draw = (line: string) => {
    process.stderr.write(`\r${line.padEnd(width)}\r`);
    [drawnAt, width] = [performance.now(), line.length];
  };
  return {
    advance(bytes: number): void {
      done += bytes;
      if (!isShown || performance.now() - drawnAt < INTERVAL_MS) return;
      const total = size ? ` of ${megabytes(size)} (${Math.floor((100 * done) / size)}%)` : '';
      draw(megabytes(done) + total);
    },
    clear(): void {
      if (width > 0) draw('');
    },
  };
}
