import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fromRoot } from '../scripts/lib/paths.js';
import { blocksIn, FENCED, runExample, typeErrors } from './support/examples.js';

const markdownIn = (folder) =>
  readdirSync(fromRoot(folder), { recursive: folder === 'docs' })
    .filter((name) => name.endsWith('.md'))
    .map((name) => join(folder, name));
const pages = [...markdownIn('.'), ...markdownIn('docs')];
const read = (page) => readFileSync(fromRoot(page), 'utf8');

const examplesIn = (markdown) => blocksIn(markdown, 'js', 'javascript', 'mjs');
const typeScriptIn = (page) =>
  blocksIn(read(page), 'ts', 'typescript').map((block) => ({ ...block, page }));

/** The fragments that GitHub gives a page's headings. */
function anchorsIn(markdown) {
  const seen = new Map();
  return [...markdown.replace(FENCED, '').matchAll(/^#+ +(.*)$/gm)].map(([, heading]) => {
    const slug = heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-');
    const earlier = seen.get(slug) ?? 0;
    seen.set(slug, earlier + 1);
    return earlier === 0 ? slug : `${slug}-${earlier}`;
  });
}

function brokenLinks(page, markdown) {
  const prose = markdown.replace(FENCED, '').replace(/`[^`\n]*`/g, '');
  return [...prose.matchAll(/\]\(([^)\s]+)[^)]*\)|^\[[^\]^]+\]: +(\S+)/gm)]
    .map(([, inline, reference]) => inline ?? reference)
    .filter((target) => !/^[a-z]+:/.test(target))
    .filter((target) => {
      const [path, fragment] = target.split('#').map(decodeURIComponent);
      const file = path ? join(dirname(page), path) : page;
      if (!existsSync(fromRoot(file))) return true;
      return fragment && file.endsWith('.md') && !anchorsIn(read(file)).includes(fragment);
    });
}

describe.each(pages)('%s', (page) => {
  const markdown = read(page);

  test('every relative link leads to a file and a heading that exist', () => {
    expect(brokenLinks(page, markdown)).toEqual([]);
  });

  for (const { line, code } of examplesIn(markdown)) {
    test.concurrent(`the example at line ${line} runs to its end`, () => runExample(code));
  }
});

test('every TypeScript block compiles under strict', async () => {
  expect(await typeErrors(pages.flatMap(typeScriptIn))).toEqual([]);
});

describe('the checks themselves', () => {
  test('report a loose example and a signature with an unknown type, by page and line', async () => {
    const blocks = [
      "import { loadKem } from 'lattice-kem';\nexport const load = (name) => loadKem(name);",
      'function load(name: KemName): Promise<Kem>;\nfunction drop(key: Absent): void;',
    ].map((code, index) => ({ page: 'docs/page.md', line: 10 + 10 * index, code }));
    expect(await typeErrors(blocks)).toEqual([
      expect.stringMatching(/^docs\/page.md:12: .*implicitly has an 'any' type/),
      expect.stringMatching(/^docs\/page.md:22: .*Cannot find name 'Absent'/),
    ]);
  });

  test('find examples, also in a list, and leave other languages alone', () => {
    const markdown = '```ts\na\n```\n\n```js\nb\n```\n- item\n  ```js\n  c\n  ```\n```json\n1\n```';
    expect(examplesIn(markdown)).toEqual([
      { line: 5, code: 'b\n' },
      { line: 9, code: '  c\n' },
    ]);
    expect(examplesIn(read('docs/guides/keys.md'))).not.toEqual([]);
  });

  test('fail an example that imports a name which the package lacks', async () => {
    await expect(runExample("import { absent } from 'lattice-kem';")).rejects.toThrow(/absent/);
  });

  test('report a missing file and a missing heading', () => {
    const markdown = '[a](keys.md#errors) [b](absent.md) [c](keys.md#absent) [d](https://a.test)';
    expect(brokenLinks('docs/guides/interop.md', markdown)).toEqual([
      'absent.md',
      'keys.md#absent',
    ]);
  });
});
