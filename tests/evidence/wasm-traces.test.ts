import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { MODULES } from '../../scripts/lib/c-sources.js';
import { fromRoot } from '../../scripts/lib/paths.js';
import { experiments } from './support/experiments.js';
import { HASH_MODULES, hashExperiments } from './support/hashes.js';
import { plantedExperiments, plantedModule } from './support/planted.js';
import { affordableSubjects } from './support/subjects.js';
import { disassembleWasm, instrument, TRACES, WASM_DIVISION } from './support/wasm-instrument.js';
import { committedModule, committedPath } from './support/wasm-kernel.js';
import { findLeaks } from './support/wasm-trace.js';

const instrumented = new Map();

function instrumentOnce(path) {
  if (!instrumented.has(path)) instrumented.set(path, instrument(path));
  return instrumented.get(path);
}

describe.each(['simd', 'relaxed', 'scalar'])('the committed %s modules', (variant) => {
  test.each(affordableSubjects)(
    '$name leaves the same traces for every secret, and meets no subnormal',
    async (subject) => {
      const module = await instrumentOnce(committedModule(subject, variant));
      expect(findLeaks(module, experiments(subject))).toEqual([]);
    },
  );

  test.each(Object.keys(HASH_MODULES))('the hashes of %s do so too', async (name) => {
    const module = await instrumentOnce(committedPath(name, variant));
    expect(findLeaks(module, hashExperiments(name))).toEqual([]);
  });

  test.each(MODULES)('%s holds no division', async (family) => {
    const text = await disassembleWasm(committedPath(family, variant));
    expect(text.match(WASM_DIVISION)?.[0]).toBeUndefined();
  });
});

describe('planted faults', () => {
  async function leaksOf(fault) {
    const module = await instrumentOnce(await plantedModule());
    const leaks = findLeaks(module, await plantedExperiments(fault));
    return leaks.map(({ kind }) => kind);
  }

  test('the stand-in passes while it commits none', async () => {
    expect(await leaksOf('none')).toEqual([]);
  });

  test.each([...TRACES, 'subnormal', 'declassified secret', 'verdict'])(
    'a %s is caught',
    async (fault) => {
      expect(await leaksOf(fault)).toContain(fault);
    },
  );

  test('the scan finds a division', async () => {
    expect(await disassembleWasm(await plantedModule())).toMatch(WASM_DIVISION);
  });
});

describe('the points where a value becomes public', () => {
  /** Calls with no comment on their line or ending on the line above. */
  function unexplained(file) {
    const lines = readFileSync(fromRoot(file), 'utf8').split('\n');
    return lines.flatMap((line, index) => {
      const isCall = /^\s.*\b(declassify|reveal)\(/.test(line);
      const hasReason = [line, lines[index - 1]].some((text) => text?.endsWith('*/'));
      return isCall && !hasReason ? [`${file}: ${line.trim()}`] : [];
    });
  }

  test('each carry their reason', () => {
    const files = readdirSync(fromRoot('native'), { recursive: true })
      .filter((file) => /\.[ch]$/.test(file))
      .map((file) => `native/${file}`);
    // The one call without a reason is the body of `reveal`, whose callers give theirs.
    expect(files.flatMap(unexplained)).toEqual(['native/bytes.h: declassify(&mask, sizeof mask);']);
  });

  test('planted ones without a reason are caught', () => {
    expect(unexplained('tests/evidence/planted/construction.c')).toHaveLength(2);
  });
});
