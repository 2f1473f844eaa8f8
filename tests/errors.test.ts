import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fromRoot } from '../scripts/lib/paths.js';

const codesIn = (path, pattern) =>
  Array.from(readFileSync(fromRoot(path), 'utf8').matchAll(pattern), ([, code]) => code).sort();

test('the table of errors has one row for each code', () => {
  const declared = codesIn('src/base/errors.ts', /\| '(ERR_\w+)'/g);
  expect(declared).toContain('ERR_INVALID_TYPE');
  expect(codesIn('docs/reference/api.md', /^\| `(ERR_\w+)` \|/gm)).toEqual(declared);
});
