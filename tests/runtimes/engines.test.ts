// Every known digest in every WebAssembly engine: under each of its compilers alone, on the form that
// the engine gets, and again when it seems not to fuse.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { schemes } from 'lattice-kem';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { findFirefox, openInFirefox } from '../../scripts/lib/firefox.js';
import { openInChromium, runInBrowser } from '../../scripts/lib/pages.js';
import { fromRoot } from '../../scripts/lib/paths.js';
import { run } from '../../scripts/lib/process.js';
import { findTool, NEWEST_NODE } from '../../scripts/lib/toolchain.js';
import { openInWebKit } from '../../scripts/lib/webkit.js';
import { haveChromium } from '../support/chromium.js';
import knownAnswers from '../support/known-answers.json';
import { have } from '../support/requirements.js';
import { roundInputs, transcriptDigest } from '../support/transcript.js';
import { haveWebKit } from './support.js';

const cases = schemes.map((scheme) => [
  scheme.name,
  roundInputs(scheme, knownAnswers[scheme.name][0]),
]);
const digests = Object.fromEntries(schemes.map(({ name }) => [name, knownAnswers[name][1]]));

const V8_TIERS = { baseline: '--liftoff-only', optimising: '--no-liftoff' };
const FIREFOX_LEAVES_OUT = { baseline: 'wasm_optimizingjit', optimising: 'wasm_baselinejit' };
/** WebKit starts in an interpreter, and has no way to skip a tier. It can leave each at once. */
const WEBKIT_TIERS = {
  baseline: { useOMGJIT: 0, thresholdForBBQOptimizeAfterWarmUp: 0 },
  optimising: { thresholdForBBQOptimizeAfterWarmUp: 0, thresholdForOMGOptimizeAfterWarmUp: 0 },
};

const inNode = (program) => async (tier, body) => {
  const folder = mkdtempSync(join(tmpdir(), 'lattice-kem-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const script = join(folder, 'digests.mjs');
  writeFileSync(script, `console.log(JSON.stringify(await (async () => { ${body} })()));`);
  return JSON.parse(await run(program, [V8_TIERS[tier], script]));
};

const inBrowser = (name, open) => (tier, body) =>
  runInBrowser({ name, open: (url) => open(url, tier) }, body);

const newestNode = findTool(NEWEST_NODE);

describe.each([
  {
    name: 'Node 20',
    present: have('Node 20', process.versions.node.startsWith('20.')),
    form: 'strict',
    evaluate: inNode(process.execPath),
  },
  {
    name: 'the newest Node',
    present: have('the newest Node (`npx tsx scripts/install-tools.ts`)', newestNode),
    form: 'relaxed',
    evaluate: inNode(newestNode),
  },
  {
    name: 'Chromium',
    present: haveChromium,
    form: 'relaxed',
    evaluate: inBrowser('Chromium', (url, tier) =>
      openInChromium(url, [`--js-flags=${V8_TIERS[tier]}`]),
    ),
  },
  {
    name: 'Firefox',
    present: have('Firefox (on PATH, or named by FIREFOX)', findFirefox()),
    form: 'relaxed',
    evaluate: inBrowser('Firefox', (url, tier) =>
      openInFirefox(url, {
        'prefs.js': `user_pref("javascript.options.${FIREFOX_LEAVES_OUT[tier]}", false);\n`,
      }),
    ),
  },
  {
    name: 'WebKit',
    present: haveWebKit(),
    form: 'strict',
    evaluate: inBrowser('WebKit', (url, tier) => {
      onTestFinished(() => vi.unstubAllEnvs());
      for (const [option, value] of Object.entries({
        ...WEBKIT_TIERS[tier],
        useConcurrentJIT: 0,
      })) {
        vi.stubEnv(`JSC_${option}`, `${value}`);
      }
      return openInWebKit(url);
    }),
  },
])('$name', ({ present, form, evaluate }) => {
  const body = (options) => `
    const { allDigests } = await import(${JSON.stringify(fromRoot('tests/support/digests.mjs'))});
    return allDigests(${JSON.stringify(cases)}, ${transcriptDigest}, ${JSON.stringify(options)});`;

  describe.runIf(present).each(Object.keys(V8_TIERS))('in its %s tier', (tier) => {
    // The scalar modules would take most of a minute more in the baseline tiers.
    const withScalar = tier === 'optimising';

    test(`gives every digest on the ${form} modules${withScalar ? ', and on the scalar ones' : ''}`, async () => {
      const expected = { forms: [form], simd: digests, scalar: withScalar ? digests : undefined };
      expect(await evaluate(tier, body({ mayFuse: true, withScalar }))).toEqual(expected);
    });

    if (form === 'relaxed') {
      test('gives every digest on the strict modules if it does not fuse', async () => {
        expect(await evaluate(tier, body({ mayFuse: false }))).toEqual({
          forms: ['strict'],
          simd: digests,
        });
      });
    }
  });
});
