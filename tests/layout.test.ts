// The layers of docs/reference/architecture.md: no import runs upward, or in a circle.
import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';
import { fromRoot } from '../scripts/lib/paths.js';

const LAYERS = [
  ['base'],
  ['backends'],
  ['core'],
  ['families', 'combiner'],
  ['formats'],
  ['hpke', 'keys', 'analysis'],
  ['age', 'noble', 'tls', 'channel', 'webcrypto', 'research'],
  ['entries', 'cli'],
];

/** Maps each source file in a folder to those of them that it names. */
function graphOf(folder, sources, reference, targetsOf) {
  const files = readdirSync(fromRoot(folder), { recursive: true }).filter((it) => sources.test(it));
  return new Map(
    files.map((file) => {
      const names = [...readFileSync(fromRoot(folder, file), 'utf8').matchAll(reference)];
      const targets = names.flatMap(([, name]) => targetsOf(file, name));
      return [file, targets.filter((target) => files.includes(target))];
    }),
  );
}

const typeScript = graphOf('src', /\.ts$/, /(?:from |import\()'(\.[^']+)\.js'/g, (file, name) =>
  posix.join(file, '..', `${name}.ts`),
);
const c = graphOf('native', /\.[ch]$/, /#include "(.+)"/g, (file, name) => [
  name,
  posix.join(file, '..', name),
]);

function circlesIn(graph) {
  const [circles, finished] = [[], new Set()];
  function visit(file, path) {
    if (path.includes(file)) circles.push([...path.slice(path.indexOf(file)), file].join(' → '));
    if (path.includes(file) || finished.has(file)) return;
    for (const target of graph.get(file)) visit(target, [...path, file]);
    finished.add(file);
  }
  for (const file of graph.keys()) visit(file, []);
  return circles;
}

test('every folder of src/ has a layer, and imports from no higher one', () => {
  const layerOf = (file) => LAYERS.findIndex((folders) => folders.includes(file.split('/')[0]));
  expect([...typeScript.keys()].filter((file) => layerOf(file) < 0)).toEqual([]);
  const upward = [...typeScript].flatMap(([file, targets]) =>
    targets.filter((it) => layerOf(it) > layerOf(file)).map((it) => `${file} → ${it}`),
  );
  expect(upward).toEqual([]);
});

test.each([
  ['TypeScript', typeScript],
  ['C', c],
])('no import runs in a circle in the %s', (_, graph) => {
  expect(circlesIn(graph)).toEqual([]);
  const [file, [target]] = [...graph].find(([, targets]) => targets.length);
  expect(circlesIn(new Map(graph).set(target, [file]))).not.toEqual([]);
});
