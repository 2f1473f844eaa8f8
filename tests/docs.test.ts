import { execFile } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { fromRoot } from '../scripts/lib/paths.js';

const markdownIn = (folder) =>
  readdirSync(fromRoot(folder), { recursive: folder === 'docs' })
    .filter((name) => name.endsWith('.md'))
    .map((name) => join(folder, name));
const pages = [...markdownIn('.'), ...markdownIn('docs')];
const read = (page) => readFileSync(fromRoot(page), 'utf8');

const FENCED = /^( *)(`{3,})(\w*).*\n([\s\S]*?)^\1\2 *$/gm;

function examplesIn(markdown) {
  return [...markdown.matchAll(FENCED)]
    .filter((match) => ['js', 'javascript', 'mjs'].includes(match[3]))
    .map((match) => ({ line: markdown.slice(0, match.index).split('\n').length, code: match[4] }));
}

/** Runs code as a module of an empty project in which this package and its peers are installed. */
async function runExample(code) {
  const project = mkdtempSync(join(tmpdir(), 'lattice-kem-example-'));
  try {
    mkdirSync(join(project, 'node_modules'));
    symlinkSync(fromRoot(), join(project, 'node_modules/lattice-kem'), 'junction');
    for (const peer of ['ws', '@noble', 'age-encryption']) {
      symlinkSync(fromRoot('node_modules', peer), join(project, 'node_modules', peer), 'junction');
    }
    writeFileSync(join(project, 'example.mjs'), code);
    const options = { cwd: project, timeout: 120_000, killSignal: 'SIGKILL' };
    await promisify(execFile)(process.execPath, ['example.mjs'], options);
  } finally {
    rmSync(project, { recursive: true, force: true });
  }
}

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

describe('the checks themselves', () => {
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
