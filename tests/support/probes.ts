import { beforeAll, describe } from 'vitest';
import { buildProbe, type Probe, type ProbeTarget } from '../../scripts/lib/probe.js';
import { EMSCRIPTEN, findTool } from '../../scripts/lib/toolchain.js';
import { have, haveAvx2Compiler, testedBuilds } from './requirements.js';

let chosenTargets: ProbeTarget[] | undefined;

/** Makes each later `describeProbe` run on these, in place of this machine's own targets. */
export function probeOnly(targets: ProbeTarget[]): void {
  chosenTargets = targets;
}

function localTargets(more: ProbeTarget[]): ProbeTarget[] {
  const builds = haveAvx2Compiler() ? testedBuilds() : [];
  return [...builds.map((build) => `native-${build}` as const), 'wasm-simd', 'wasm', ...more];
}

/**
 * Runs `tests` once per build, on the probe in `source` built with range assertions on. `more`
 * adds builds that only this kernel differs in.
 */
export function describeProbe(
  source: string,
  tests: (probe: Probe) => void,
  more: ProbeTarget[] = [],
): void {
  const haveEmscripten = have(
    'Emscripten (`npx tsx scripts/install-tools.ts` installs it)',
    findTool(EMSCRIPTEN),
  );
  for (const target of chosenTargets ?? localTargets(more)) {
    describe.skipIf(!haveEmscripten)(target, () => {
      let probe: Probe;
      beforeAll(async () => {
        probe = await buildProbe(source, target, ['-DCHECK_RANGES']);
      });
      tests((name, options) => probe(name, options));
    });
  }
}
