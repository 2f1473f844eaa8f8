// Go's age command, at the version that go-age/go.mod names.
import { execFileSync } from 'node:child_process';
import { fromRoot } from '../../scripts/lib/paths.js';

/** Fetches and builds it if Go has not yet, and gives its path. */
export function goAge(): string {
  const cwd = fromRoot('tests/interop/go-age');
  return execFileSync('go', ['tool', '-n', 'age'], { cwd, encoding: 'utf8' }).trim();
}
