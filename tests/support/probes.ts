import { beforeAll, describe } from 'vitest';
import { buildProbe, type Probe, type ProbeTarget } from '../../scripts/lib/probe.js';
import { EMSCRIPTEN, findTool } from '../../scripts/lib/toolchain.js';
import { have, haveAvx2Compiler, testedBuilds } from './requirements.js';

/** Runs `tests` once per backend, on the probe in `source` built with range assertions on. */
export function describeProbe(source: string, tests: (probe: Probe) => void): void {
  const haveEmscripten = have(
    'Emscripten (`npx tsx scripts/install-tools.ts` installs it)',
    findTool(EMSCRIPTEN),
  );
  const targets: [ProbeTarget, boolean][] = [
    ...testedBuilds().map((build): [ProbeTarget, boolean] => [
      `native-${build}`,
      haveEmscripten && haveAvx2Compiler(),
    ]),
    ['wasm-simd', haveEmscripten],
    ['wasm', haveEmscripten],
  ];
  for (const [target, available] of targets) {
    describe.skipIf(!available)(target, () => {
      let probe: Probe;
      beforeAll(async () => {
        probe = await buildProbe(source, target, ['-DCHECK_RANGES']);
      });
      tests((name, options) => probe(name, options));
    });
  }
}
