// Holds the portable kernels against each x86 build, under the sanitizers, on all schemes.
// Usage: npm run fuzz -- [seconds] [libFuzzer flags]. The corpus carries over between runs.
import { spawnSync } from 'node:child_process';
import { kernelSources } from '../../scripts/lib/addon.js';
import { buildFuzzer } from './support/fuzzer.js';
import { subjects } from './support/subjects.js';

const [seconds = '300', ...flags] = process.argv.slice(2);
if (!/^[1-9]\d*$/.test(seconds)) throw new Error(`Expected a number of seconds, got ${seconds}.`);

const { program, args, env } = await buildFuzzer('fuzz', kernelSources(), subjects);
const { status } = spawnSync(program, [...args, `-max_total_time=${seconds}`, ...flags], {
  env: { ...process.env, ...env },
  stdio: 'inherit',
});
process.exitCode = status ?? 1;
