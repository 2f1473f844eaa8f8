// An installation lasts as long as its process, so most of these tests start one of their own.
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import https from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { installTlsGroups, tlsProviderPath } from 'lattice-kem/tls';
import { describe, expect, onTestFinished, test } from 'vitest';
import { shippedPath } from '../../scripts/lib/addon-targets.js';
import { fromRoot } from '../../scripts/lib/paths.js';
import { run } from '../../scripts/lib/process.js';
import { certificate, haveTls, listen, tap } from './support.js';

const PRELUDE = `
  const { once } = require('node:events');
  const tls = require('node:tls');
  const { Worker } = require('node:worker_threads');
  const { installTlsGroups, tlsProviderPath } = require('lattice-kem/tls');
  const { failureOf, greet, listen } = require('./tests/tls/peer.cjs');
  const certificate = ${JSON.stringify(certificate)};
  const knows = (ecdhCurve) => !failureOf(() => tls.createSecureContext({ ecdhCurve }));
  async function handshake(group) {
    const server = await listen(certificate, [group]);
    return greet(certificate, server.address().port, group).finally(() => server.close());
  }`;

/** What the body of an asynchronous function returns in a new Node. */
async function inNewProcess(body, flags = []) {
  const program = `${PRELUDE} (async () => { ${body} })().then(JSON.stringify).then(console.log)`;
  return JSON.parse(await run(process.execPath, [...flags, '-e', program]));
}

const unavailable = (pattern) => ({
  name: 'KemError',
  code: 'ERR_BACKEND_UNAVAILABLE',
  message: expect.stringMatching(pattern),
});

test.each([
  [{ reserch: true }, 'ERR_INVALID_OPTION'],
  [{ research: 'yes' }, 'ERR_INVALID_TYPE'],
  [true, 'ERR_INVALID_TYPE'],
  [null, 'ERR_INVALID_TYPE'],
])('the options %j are refused', (options, code) => {
  expect(() => installTlsGroups(options)).toThrow(expect.objectContaining({ code }));
});

test.each(['web', 'workerd', 'edge-light'])(
  'the build for %s says why it cannot',
  async (build) => {
    const entry = `const entry = await import('./dist/${build}/tls.js');`;
    const body = `${entry} return [failureOf(entry.installTlsGroups), failureOf(entry.tlsProviderPath)]`;
    expect(await inNewProcess(body)).toEqual(Array(2).fill(unavailable(/mark lattice-kem as ext/)));
  },
);

describe.skipIf(!haveTls)('installTlsGroups', () => {
  test('adds the research groups only when asked, even at a later call', async () => {
    const steps = await inNewProcess(`
      const steps = [];
      const look = () => steps.push([knows('frodo640aes'), knows('newhope')]);
      look();
      for (const research of [false, false, true, false, true]) look(installTlsGroups({ research }));
      return [steps.join(' '), await handshake('frodo640aes'), await handshake('newhope')];`);
    expect(steps).toEqual([
      'false,false true,false true,false true,true true,true true,true',
      'hello',
      'hello',
    ]);
  });

  test('changes neither the groups that a client offers nor the rest of node:crypto', async () => {
    const port = await listen(https.createServer(certificate, (_, response) => response.end()));
    const [before, after] = [await tap(port), await tap(port)];
    const [listed, relisted] = await inNewProcess(`
      const crypto = require('node:crypto');
      const list = () => [crypto.getCiphers(), crypto.getCurves(), tls.DEFAULT_ECDH_CURVE];
      const listed = list();
      await greet(certificate, ${before.port});
      installTlsGroups({ research: true });
      await greet(certificate, ${after.port});
      return [listed, list()];`);
    expect(relisted).toEqual(listed);
    expect(before.hellos('client')[0].offered).toContain('001d');
    expect(after.hellos('client')[0].offered).toEqual(before.hellos('client')[0].offered);
  });

  test('works from many workers at once, and outlasts them all', async () => {
    const inWorker = `${PRELUDE}
      const { workerData: arrived, parentPort } = require('node:worker_threads');
      Atomics.add(arrived, 0, 1);
      Atomics.notify(arrived, 0);
      for (let count; (count = Atomics.load(arrived, 0)) < 4; ) Atomics.wait(arrived, 0, count);
      installTlsGroups({ research: true });
      Promise.all(['x25519_frodo640aes', 'newhope'].map(handshake)).then((said) => parentPort.postMessage(said));`;
    const said = await inNewProcess(`
      const workerData = new Int32Array(new SharedArrayBuffer(4));
      const said = await Promise.all(Array.from({ length: 4 }, async () => {
        const worker = new Worker(${JSON.stringify(inWorker)}, { eval: true, workerData });
        return (await Promise.all([once(worker, 'message'), once(worker, 'exit')]))[0];
      }));
      // This thread has never loaded the addon.
      return [said, await handshake('x25519_newhope')].flat(3);`);
    expect(said).toEqual(Array(9).fill('hello'));
  });

  test.each([
    ['in FIPS mode', "require('node:crypto').setFips(true);", [], /FIPS mode/],
    [
      'in FIPS mode, on a Node before 20.16',
      "require('node:crypto').setFips(true); delete process.getBuiltinModule;",
      [],
      /FIPS mode/,
    ],
    ['without addons', '', ['--no-addons'], /addon cannot run: .*addons/],
    [
      'where it is told that it runs in Electron',
      "process.versions.electron = '40.0.0';",
      [],
      /Electron does not use OpenSSL/,
    ],
  ])('says why it cannot work %s', async (_, setUp, flags, reason) => {
    const failure = await inNewProcess(`${setUp} return failureOf(installTlsGroups);`, flags);
    expect(failure).toEqual(unavailable(reason));
  });
});

describe.skipIf(!haveTls)('the module', () => {
  test('is the addon', () => {
    expect(tlsProviderPath()).toBe(shippedPath(`${process.platform}-${process.arch}`));
  });

  test.each([
    [[], ['default', 'lattice-kem']],
    [['--research'], ['default', 'lattice-kem', 'lattice-kem-research']],
  ])('loads through tls-config %j from a folder of any name', async (flags, providers) => {
    const folder = mkdtempSync(join(tmpdir(), `lattice-kem $HOME #1 "é" 'a' \`b\`\n[c]=`));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    for (const part of ['package.json', 'dist/node', 'prebuilds']) {
      cpSync(fromRoot(part), join(folder, part), { recursive: true });
    }
    const command = [join(folder, 'dist/node/cli.js'), 'tls-config', ...flags];
    const OPENSSL_CONF = join(folder, 'openssl.cnf');
    writeFileSync(OPENSSL_CONF, await run(process.execPath, command));
    const listing = await run('openssl', ['list', '-providers'], { OPENSSL_CONF });
    expect(listing.match(/(?<=^ {2})\S+/gm)).toEqual(providers);
  });
});
