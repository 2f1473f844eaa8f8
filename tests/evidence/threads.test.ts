// Runs the package in Node with ThreadSanitizer, on an addon that is built from source for it.
import { spawnSync } from 'node:child_process';
import { beforeAll, expect, test } from 'vitest';
import { BINDING, NODE_API } from '../../scripts/lib/addon.js';
import { BUILDS } from '../../scripts/lib/addon-targets.js';
import { linkedSources, moduleRoots } from '../../scripts/lib/c-sources.js';
import { BASELINE_FLAGS, compile } from '../../scripts/lib/compile.js';
import { fromRoot } from '../../scripts/lib/paths.js';
import { run } from '../../scripts/lib/process.js';
import { link, tool } from './support/programs.js';

const FLAGS = [
  ...[...BASELINE_FLAGS, ...BUILDS.avx2],
  ...['-O1', '-w', '-g1', '-fPIC', '-fsanitize=thread', '-isystem', `${NODE_API}/include`],
  ...['-DEACH_BUILD(X)=X(avx2)', '-Daddon_functions=avx2_addon_functions'],
];

const env = { ...process.env, TSAN_OPTIONS: 'exitcode=0' };

beforeAll(async () => {
  const compiler = tool('gcc');
  const sources = [
    ...linkedSources([BINDING, ...moduleRoots('hybrid')]),
    'native/node/addon.c',
    'tests/evidence/harness/without_tls.c',
  ];
  const objects = await compile(compiler, FLAGS, sources);
  env.ADDON = await link({ compiler, flags: [], linkFlags: ['-shared'] }, 'threads.node', objects);
  env.LD_PRELOAD = (await run(compiler, ['-print-file-name=libtsan.so'])).trim();
});

/** Node itself is not instrumented, so only the races in which our C takes part mean anything. */
function racesIn(scenario: string): { outcome: unknown; races: string[] } {
  // The sanitizer needs addresses that some kernels' randomisation takes away.
  const args = ['-R', process.execPath, fromRoot('tests/support/batches.mjs'), scenario];
  const { stdout, stderr } = spawnSync(tool('setarch'), args, { env, encoding: 'utf8' });
  if (!stdout) throw new Error(stderr);
  const reports = stderr.split('WARNING: ThreadSanitizer').slice(1);
  const accesses = reports.map((report) => report.split(/\n {2}(?:Location|Mutex|Thread) /)[0]);
  return {
    outcome: JSON.parse(stdout),
    races: accesses.filter((one) => one.includes('threads.node')),
  };
}

test('threads that share a context and a table do not race', () => {
  expect(racesIn('sharing')).toEqual({ outcome: { mostInFlight: 3, wrong: 0 }, races: [] });
});

test('a planted wipe of memory that a thread is using is caught', () => {
  expect(racesIn('earlyWipe').races).not.toEqual([]);
});
