// The TLS groups against other programs, and the examples of docs/guides/tls.md.
import { spawn } from 'node:child_process';
import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import https from 'node:https';
import net from 'node:net';
import { text } from 'node:stream/consumers';
import { installTlsGroups } from 'lattice-kem/tls';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { findChromium, launchChromium } from '../../scripts/lib/chromium.js';
import { findFirefox, openInFirefox } from '../../scripts/lib/firefox.js';
import { fromRoot } from '../../scripts/lib/paths.js';
import { findOnPath, run } from '../../scripts/lib/process.js';
import { findTool, NEWEST_NODE } from '../../scripts/lib/toolchain.js';
import { Project } from '../package/project.js';
import { blocksIn } from '../support/examples.js';
import { have } from '../support/requirements.js';
import {
  certificate,
  greeting,
  haveTls,
  host,
  hostHasMlKem,
  listen,
  serve,
  tap,
} from '../tls/support.js';
import { clientHello, receive, send } from '../tls/wire.js';

// In a newer Node, OpenSSL's own ML-KEM would stand in for ours.
const usable = haveTls && have('a Node whose OpenSSL is older than 3.5', !hostHasMlKem);
const groups = usable ? installTlsGroups({ research: true }) : [];
const names = groups.map(({ name }) => name);
const HYBRID = 'X25519MLKEM768';
const guide = readFileSync(fromRoot('docs/guides/tls.md'), 'utf8');

const project = new Project();
const withModule = { OPENSSL_CONF: project.path('lattice-kem.cnf') };
afterAll(() => project.remove());

/** Starts a program in the project, for the length of one test. */
function start(program, args, env = {}) {
  const child = spawn(program, args, { cwd: project.folder, env: { ...process.env, ...env } });
  const ended = Promise.all([text(child.stderr), once(child, 'exit')]).then(([errors]) => errors);
  onTestFinished(async () => {
    child.kill();
    await ended;
  });
  const unlessEnded = (promise) =>
    Promise.race([promise, ended.then((errors) => Promise.reject(new Error(errors)))]);
  const printedPort = async () => Number(String(await unlessEnded(once(child.stdout, 'data'))));
  return { unlessEnded, printedPort };
}

describe.skipIf(!usable)('TLS', () => {
  beforeAll(async () => {
    project.write('cert.pem', certificate.cert);
    project.write('key.pem', certificate.key);
    const command = ['dist/node/cli.js', 'tls-config', '--research'];
    project.write('lattice-kem.cnf', await run(process.execPath, command));
  });

  const nodes = { this: process.execPath, newest: findTool(NEWEST_NODE) };
  describe.skipIf(!have(`Node ${NEWEST_NODE.version}`, nodes.newest))('between processes', () => {
    const peer = (job) => [fromRoot('tests/tls/peer.cjs'), JSON.stringify({ certificate, ...job })];
    async function expectHellos(groups, [server, serverInstalls], [client, clientInstalls]) {
      const port = await start(server, peer({ groups, install: serverInstalls })).printedPort();
      const said = await project.json(client, peer({ groups, install: clientInstalls, port }));
      expect(said).toEqual(Object.fromEntries(groups.map((name) => [name, 'hello'])));
    }

    test.each([
      ['this', 'this'],
      ['newest', 'newest'],
      ['this', 'newest'],
      ['newest', 'this'],
    ])('every group joins a server in %s Node to a client in %s Node', (server, client) =>
      expectHellos(names, [nodes[server], true], [nodes[client], true]),
    );

    test("the ML-KEM groups meet the newest Node's own, in both roles", async () => {
      const standard = names.filter((name) => name.includes('MLKEM'));
      const [ours, theirs] = [
        [nodes.this, true],
        [nodes.newest, false],
      ];
      await expectHellos(standard, ours, theirs);
      await expectHellos(standard, theirs, ours);
    });

    test('the newest Node names the group that was agreed', async () => {
      const { port } = await serve('frodo640aes');
      const program = `
        require('lattice-kem/tls').installTlsGroups();
        const options = ${JSON.stringify({ host, port, ca: certificate.cert, ecdhCurve: 'frodo640aes' })};
        const socket = tls.connect(options, () => console.log(socket.getEphemeralKeyInfo().name));
        socket.resume();`;
      expect(await run(nodes.newest, ['-e', program])).toBe('frodo640aes\n');
    });
  });

  describe.skipIf(!have('Go', findOnPath('go')))(`${HYBRID} with Go`, () => {
    const program = project.path('go-tls');
    beforeAll(() =>
      run('go', ['build', '-C', 'tests/interop/go-tls', '-buildvcs=false', '-o', program]),
    );

    test('as the client', async () => {
      const { port } = await serve(HYBRID);
      expect(await run(program, [project.folder, `${host}:${port}`])).toBe(`hello over ${HYBRID}`);
    });

    test('as the server', async () => {
      const port = await start(program, [project.folder]).printedPort();
      expect(await greeting(port, HYBRID)).toBe(HYBRID);
    });
  });

  describe('a browser', () => {
    /** The server takes no other group. The page asks for an image, which shows that it arrived. */
    async function expectPageLoad(open) {
      const options = { ...certificate, ecdhCurve: HYBRID };
      const server = https.createServer(options, ({ url, socket }, response) => {
        server.emit(url, socket.getProtocol());
        response.setHeader('Content-Type', 'text/html').end('<img src="/image">');
      });
      const [[protocol]] = await Promise.all([once(server, '/image'), open(await listen(server))]);
      expect(protocol).toBe('TLSv1.3');
    }

    test.skipIf(!have('Chromium', findChromium()))(`Chromium loads a page over ${HYBRID}`, () =>
      expectPageLoad(async (port) => {
        const browser = await launchChromium();
        onTestFinished(() => browser.close());
        const page = await browser.newPage({ ignoreHTTPSErrors: true });
        await page.goto(`https://${host}:${port}/`);
      }),
    );

    test.skipIf(!have('Firefox', findFirefox()))(`Firefox loads a page over ${HYBRID}`, () =>
      expectPageLoad(async (port) => {
        const { fingerprint256 } = new X509Certificate(certificate.cert);
        const exception = `${host}:${port}:\tOID.2.16.840.1.101.3.4.2.1\t${fingerprint256}\t\n`;
        const window = await openInFirefox(`https://${host}:${port}/`, {
          'cert_override.txt': exception,
        });
        onTestFinished(() => window.close());
      }),
    );
  });

  test.each(names)('openssl s_client connects over %s with the module', async (name) => {
    const address = `${host}:${(await serve(name)).port}`;
    // Whatever the group, Node sends no close_notify for a socket that is ended as soon as it is made.
    const checks = ['-CAfile', 'cert.pem', '-verify_return_error', '-ignore_unexpected_eof'];
    const args = ['s_client', '-quiet', '-connect', address, '-groups', name, ...checks];
    expect((await project.run('openssl', args, withModule)).stdout).toBe('hello');
  });

  const nginx = findOnPath('nginx') ?? ['/usr/sbin/nginx'].find(existsSync);
  describe.skipIf(!have('nginx', nginx))('nginx with the module', () => {
    const path = project.path('nginx.socket');

    /** Runs the guide's server block, on a socket in the project and with two forked workers. */
    async function startNginx(edit = (block) => block) {
      const block = blocksIn(guide, 'nginx')[0].code.replace('8443', `"unix:${path}"`);
      const folders = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'];
      project.write(
        'nginx.conf',
        `daemon off; pid nginx.pid; worker_processes 2; events {}
        http { access_log off; ${folders.map((name) => `${name}_temp_path temporary;`).join(' ')}
        ${edit(block)} }`,
      );
      const args = ['-p', project.folder, '-c', 'nginx.conf', '-e', 'stderr'];
      const { unlessEnded } = start(nginx, args, withModule);
      await unlessEnded(vi.waitFor(() => get('X25519'), { timeout: 60_000 }));
    }

    async function get(ecdhCurve, more = {}) {
      const options = { socketPath: path, host, ca: certificate.cert, ecdhCurve, agent: false };
      const [response] = await once(https.get({ ...options, ...more }), 'response');
      return text(response);
    }

    test('serves new and old clients as the guide sets it up', async () => {
      await startNginx();
      expect(await get(`${HYBRID}:X25519`)).toMatch(/^Agreed on (0x11ec|X25519MLKEM768)$/);
      expect(await get('X25519:P-256', { maxVersion: 'TLSv1.2' })).toBe('Agreed on X25519');
    });

    test('refuses a short share with an alert, and then serves every group', async () => {
      await startNginx((block) =>
        block.replace(/(?<=ssl_ecdh_curve ).*/, `${names.join(':')}:X25519;`),
      );
      const socket = net.connect(path);
      onTestFinished(() => void socket.destroy());
      send(socket, clientHello(0x11ec, Buffer.alloc(1215)));
      expect(await receive(socket)).toEqual({ alert: 'illegal_parameter' });
      for (const { name, id } of groups) {
        const spellings = [name, `0x${id.toString(16).padStart(4, '0')}`];
        expect(spellings).toContain((await get(name)).replace('Agreed on ', ''));
      }
    });
  });

  test(`the guide's fetch client reaches the guide's server over ${HYBRID}`, async () => {
    const [server, client] = blocksIn(guide, 'ts').map(({ code }) => code);
    mkdirSync(project.path('node_modules'));
    symlinkSync(fromRoot(), project.path('node_modules/lattice-kem'));
    const onFreePort = `0, '${host}', function () { console.log(String(this.address().port)); }`;
    project.write('server.mjs', server.replace('8443', onFreePort));
    const { port, hellos } = await tap(await start(process.execPath, ['server.mjs']).printedPort());
    project.write('client.mjs', client.replace('localhost:8443', `${host}:${port}`));
    const trust = { NODE_EXTRA_CA_CERTS: 'cert.pem' };
    const { stdout, stderr } = await project.run(
      process.execPath,
      ['--trace-tls', 'client.mjs'],
      trust,
    );
    expect(stdout).toBe('hello\n');
    expect(hellos('server').map(({ group }) => group)).toEqual([0x11ec]);
    expect(stderr).toMatch(/ServerHello.*NamedGroup: \S+ \(4588\)/s);
  });

  test("the guide's tables list every group", () => {
    const rows = guide.matchAll(/^\| `(\w+)` \| (0x\w+) \| (\S+) \|(?: `(\w+)` \| (0x\w+))?/gm);
    const listed = [...rows].flatMap(([, name, id, scheme, twin, twinId]) => [
      { name, id: Number(id), scheme },
      ...(twin ? [{ name: twin, id: Number(twinId), scheme }] : []),
    ]);
    expect(listed).toEqual(groups);
  });
});
