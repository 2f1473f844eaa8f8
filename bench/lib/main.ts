// The benchmark command: `npm run bench -- WHAT`.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { BROWSERS, type Browser } from '../../scripts/lib/pages.js';
import { fromRoot } from '../../scripts/lib/paths.js';
import { versionText } from '../../scripts/lib/process.js';
import { ensureTool, NEWEST_NODE } from '../../scripts/lib/toolchain.js';
import { runSubjectIn } from './in-browser.js';
import { candidates, installBuild } from './libraries.js';
import type { Bench, Build, Subject } from './subject.js';
import { formatTable } from './table.js';

const NEWEST = `node${NEWEST_NODE.version}`;
const RUNTIMES = [NEWEST, ...BROWSERS.map(({ name }) => name.toLowerCase())];
const OPTIONS = [
  ['--against TARBALL', 'compare with another build of the package, as `npm pack` makes it'],
  ['--build NAME', 'use only this build, such as avx2 or wasm-simd; may be repeated'],
  ['--in RUNTIME', `run in ${RUNTIMES.join(', ')} instead of this Node`],
  ['--seconds N', 'the time to spend on each comparison'],
];
const LEGEND = 'Figures are medians of interleaved rounds, ± half the range of their middle half.';

const SUBJECTS = readdirSync(fromRoot('bench'))
  .filter((file) => file.endsWith('.ts'))
  .map((file) => basename(file, '.ts'));
const importSubject = async (name: string): Promise<Subject> =>
  (await import(`../${name}.js`)).default;

async function usage(): Promise<string> {
  const rows = SUBJECTS.map(async (name) => [name, (await importSubject(name)).summary]);
  const table = formatTable([...(await Promise.all(rows)), [], ...OPTIONS], 2);
  return `npm run bench -- WHAT [words] [options]\n\n${table}`;
}

function expectOneOf(known: readonly string[], word: string): void {
  if (!known.includes(word)) throw new Error(`Expected one of ${known.join(', ')}, got "${word}".`);
}

function describeRuntime(browser: Browser | undefined): string {
  if (browser && !browser.program) throw new Error(`${browser.name} is not on PATH.`);
  const runtime = browser?.program
    ? `${browser.name} ${/\d+(\.\d+)+/.exec(versionText(browser.program))?.[0]}`
    : `Node ${process.versions.node}`;
  return `${runtime} on ${cpus()[0]?.model.trim()}, ${availableParallelism()} cores`;
}

async function main(folder: string): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      against: { type: 'string' },
      build: { type: 'string', multiple: true },
      in: { type: 'string' },
      seconds: { type: 'string' },
      help: { type: 'boolean', short: 'h' },
    },
  });
  const [name, ...words] = positionals;
  if (values.help || !name) return console.log(await usage());
  expectOneOf(SUBJECTS, name);
  if (values.in) expectOneOf(RUNTIMES, values.in);
  const seconds = values.seconds === undefined ? undefined : Number(values.seconds);
  if (seconds !== undefined && !(Number.isFinite(seconds) && seconds >= 0)) {
    throw new Error(`--seconds takes a number from 0 up, got "${values.seconds}".`);
  }
  if (values.in === NEWEST && !process.version.startsWith(`v${NEWEST_NODE.version}.`)) {
    const args = ['--import=tsx', ...process.argv.slice(1)];
    const { status } = spawnSync(await ensureTool(NEWEST_NODE), args, { stdio: 'inherit' });
    process.exitCode = status ?? 1;
    return;
  }

  const subject = await importSubject(name);
  const browser = BROWSERS.find((one) => one.name.toLowerCase() === values.in);
  if (browser && !subject.portable) throw new Error(`The subject ${name} runs only in Node.`);
  const available = candidates(!browser);
  const names = available.map((build) => build.name);
  for (const wanted of values.build ?? []) expectOneOf(names, wanted);
  const builds: Build[] = [];
  for (const candidate of available.filter((one) => values.build?.includes(one.name) ?? true)) {
    builds.push(await installBuild(folder, candidate, values.against));
  }

  const notes = new Set<string>();
  const bench: Bench = {
    words,
    seconds,
    builds: builds as [Build, ...Build[]],
    show: (rows, textColumns) => console.log(`\n${formatTable(rows, textColumns)}`),
    note(text) {
      if (!notes.has(text)) console.log(`\n${text}`);
      notes.add(text);
    },
  };
  console.log(`${describeRuntime(browser)}\n${LEGEND}`);
  await (browser ? runSubjectIn(browser, name, bench) : subject.run(bench));
}

const folder = mkdtempSync(join(tmpdir(), 'lattice-kem-bench-'));
try {
  await main(folder);
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
} finally {
  rmSync(folder, { recursive: true });
}
