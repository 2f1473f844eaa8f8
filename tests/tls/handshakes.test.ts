import { once } from 'node:events';
import http2 from 'node:http2';
import { text } from 'node:stream/consumers';
import { installTlsGroups } from 'lattice-kem/tls';
import { describe, expect, onTestFinished, test } from 'vitest';
import { certificate, connect, greeting, haveTls, host, listen, serve, tap } from './support.js';

const X25519 = 29;
const groupsIn = (hellos) => hellos.map(({ group }) => group);

describe.skipIf(!haveTls)('a handshake', () => {
  const groups = haveTls ? installTlsGroups({ research: true }) : [];
  const idOf = (wanted) => groups.find(({ name }) => name === wanted).id;
  const SAMPLE = ['X25519MLKEM768', 'x25519_frodo976aes', 'frodo1344aes', 'newhope'];

  test.each(SAMPLE)('reaches %s through a HelloRetryRequest', async (name) => {
    const { port, hellos } = await tap((await serve(name)).port);
    expect(await greeting(port, `X25519:${name}`)).toBe('hello');
    expect(groupsIn(hellos('client'))).toEqual([X25519, idOf(name)]);
    expect(groupsIn(hellos('server'))).toEqual([idOf(name), idOf(name)]);
  });

  test('falls back to X25519 through a HelloRetryRequest', async () => {
    const { port, hellos } = await tap((await serve('X25519')).port);
    expect(await greeting(port, 'frodo640aes:X25519')).toBe('hello');
    expect(groupsIn(hellos('client'))).toEqual([idOf('frodo640aes'), X25519]);
  });

  test.each(SAMPLE)('that resumes a session runs %s afresh', async (name) => {
    const server = await serve(name);
    const first = connect(server.port, name).resume();
    const [session] = await once(first, 'session');
    const { port, hellos } = await tap(server.port);
    const second = connect(port, name, { session });
    await once(second, 'secureConnect');
    expect(second.isSessionReused()).toBe(true);
    expect(await text(second)).toBe('hello');
    expect(groupsIn(hellos('server'))).toEqual([idOf(name)]);
  });

  test('with no group in common fails, and the server goes on', async () => {
    const { server, port } = await serve('frodo640aes');
    const refused = once(server, 'tlsClientError');
    await expect(greeting(port, 'X25519MLKEM768:X25519')).rejects.toThrow(/handshake failure/);
    expect((await refused)[0].code).toBe('ERR_SSL_NO_SUITABLE_KEY_SHARE');
    expect(await greeting(port, 'frodo640aes')).toBe('hello');
  });

  test.each([
    ['TLSv1.3', { ecdhCurve: 'X25519' }],
    ['TLSv1.2', { ecdhCurve: 'X25519:P-256', maxVersion: 'TLSv1.2' }],
  ])(
    'with an older client of %s uses the X25519 that the server kept',
    async (version, options) => {
      const { port } = await serve('X25519MLKEM768:X25519:P-256');
      const client = connect(port, undefined, options);
      await once(client, 'secureConnect');
      expect([client.getProtocol(), client.getEphemeralKeyInfo().name]).toEqual([
        version,
        'X25519',
      ]);
    },
  );

  test('of TLS 1.2 passes over a group of ours that both sides name first', async () => {
    const both = 'frodo640aes:X25519:P-256';
    const client = connect((await serve(both, { maxVersion: 'TLSv1.2' })).port, both);
    await once(client, 'secureConnect');
    expect(client.getEphemeralKeyInfo().name).toBe('X25519');
  });

  test.each([
    ['frodo640aes:X25519', 0xfe23],
    ['X25519:frodo640aes', X25519],
  ])("takes the first of the client's %s if the server has both", async (offer, agreed) => {
    const { port, hellos } = await tap((await serve('frodo640aes:X25519')).port);
    expect(await greeting(port, offer)).toBe('hello');
    expect(groupsIn(hellos('server'))).toEqual([agreed]);
  });

  test('of TLS 1.2 fails if the server names only our groups', async () => {
    const { port } = await serve('X25519MLKEM768:frodo640aes');
    const options = { maxVersion: 'TLSv1.2' };
    await expect(greeting(port, 'X25519:P-256', options)).rejects.toThrow(/handshake failure/);
  });

  test('whose hello spans two records passes the listeners that make Node read it first', async () => {
    const { server, port } = await serve('frodo1344aes', {
      SNICallback: (_, done) => done(null),
    });
    server.on('resumeSession', (_, done) => done(null, null));
    const options = { servername: 'localhost', checkServerIdentity() {} };
    expect(await greeting(port, 'frodo1344aes', options)).toBe('hello');
  });

  test('carries HTTP/2', async () => {
    const ecdhCurve = 'x25519_frodo640shake';
    const server = http2.createSecureServer({ ...certificate, ecdhCurve }, (_, response) =>
      response.end('hello'),
    );
    const url = `https://${host}:${await listen(server)}`;
    const session = http2.connect(url, { ca: certificate.cert, ecdhCurve });
    onTestFinished(() => session.destroy());
    expect(await text(session.request({ ':path': '/' }))).toBe('hello');
  });
});
