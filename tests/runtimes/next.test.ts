import { mkdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fromRoot } from '../../scripts/lib/paths.js';
import { fullReport } from '../package/project.js';
import { haveChromium } from '../support/chromium.js';
import { testedBackends } from '../support/requirements.js';
import { outputInChromium, projectWithTarball, startServer, tool } from './support.js';

// An app must resolve next and react itself, so it lies below the folder that has them.
const parent = fromRoot('tests/runtimes/.projects');
mkdirSync(parent, { recursive: true });
const project = projectWithTarball(parent);
const env = { NEXT_TELEMETRY_DISABLED: '1' };
const edge = { edge: 'string', ...fullReport('wasm-simd') };

async function buildAndVisit() {
  const { stdout, stderr } = await project.run(tool('next'), ['build'], env);
  expect(stdout + stderr).not.toMatch(
    /with warnings|encountered \d+ warning|node_modules\/lattice-kem/i,
  );
  const command = [tool('next'), 'start', '--hostname', '127.0.0.1', '--port', '0'];
  const { url } = await startServer(project, command, /127\.0\.0\.1:(\d+)[\s\S]*Ready/, env);
  return { ...(await outputInChromium(url)), edge: await (await fetch(`${url}edge`)).json() };
}

test.runIf(haveChromium)('Next.js runs it on the server, the client and the edge', async () => {
  const report = fullReport('wasm-simd');
  expect(await buildAndVisit()).toEqual({ server: report, client: report, edge });
});

test.runIf(haveChromium)('Next.js uses the addon once the package is external', async () => {
  project.write('next.config.mjs', "export default { serverExternalPackages: ['lattice-kem'] };");
  expect(await buildAndVisit()).toEqual({
    server: fullReport(testedBackends()[0]),
    client: fullReport('wasm-simd'),
    edge,
  });
});
