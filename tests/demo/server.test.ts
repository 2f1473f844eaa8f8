import { once } from 'node:events';
import { request } from 'node:http';
import { connect } from 'node:net';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { demoForThisTest, exchange, openPeer, startDemo } from './support.js';

let demo: Awaited<ReturnType<typeof startDemo>>;
beforeAll(async () => {
  demo = await startDemo();
});
afterAll(() => demo.close());

async function ask(options) {
  const sent = request({ host: '127.0.0.1', port: demo.port, ...options }).end();
  const [response] = await once(sent, 'response');
  return response.resume();
}

test("the page's policy allows its own files and WebAssembly, and nothing else", async () => {
  const { statusCode, headers } = await ask({ path: '/' });
  const policy = headers['content-security-policy'];
  const sources = policy.split('; ').flatMap((directive) => directive.split(' ').slice(1));
  expect(statusCode).toBe(200);
  expect(policy).toContain("default-src 'none'");
  expect(new Set(sources)).toEqual(new Set(["'none'", "'self'", "'wasm-unsafe-eval'"]));
});

test.each([
  ['a query', { path: '/?from=readme' }, 200],
  ['an unknown path', { path: '/main.ts' }, 404],
  ['a path out of the page', { path: '/../package.json' }, 404],
  ['a POST', { method: 'POST' }, 405],
  ['a foreign Host', { headers: { host: 'other.invalid' } }, 403],
  ['a foreign Origin', { headers: { origin: 'https://other.invalid' } }, 403],
])('a request with %s gets its status', async (_, options, status) => {
  expect((await ask(options)).statusCode).toBe(status);
});

test.each([
  ['another site', () => ({ origin: 'https://other.invalid' })],
  ['a sandboxed page', () => ({ origin: 'null' })],
  ['a page on another port', (port) => ({ origin: `http://127.0.0.1:${port + 1}` })],
  ['a foreign Host', (port) => ({ headers: { host: `other.invalid:${port}` } })],
])('a WebSocket from %s is refused', async (_, options) => {
  await expect(openPeer(demo, '/exchange', options(demo.port))).rejects.toThrow('403');
  await exchange(demo);
});

test('the page may be opened as localhost', async () => {
  const host = `localhost:${demo.port}`;
  const options = { origin: `http://${host}`, headers: { host } };
  const { socket, closed } = await openPeer(demo, '/exchange', options);
  socket.close(1000);
  expect((await closed).code).toBe(1000);
});

test('an unknown WebSocket route is refused', async () => {
  await expect(openPeer(demo, '/other')).rejects.toThrow('404');
});

test('WebSockets are capped, and one that ignores its close gives up its place', async () => {
  const small = await demoForThisTest({ limits: { webSockets: 1, closeMs: 50 } });
  const { socket } = await openPeer(small, '/exchange');
  await expect(openPeer(small, '/exchange')).rejects.toThrow('503');
  socket.pause();
  socket.send('nonsense');
  await vi.waitFor(() => exchange(small), { timeout: 20_000 });
  socket.terminate();
});

test('connections are capped, and silent ones are cut', async () => {
  const small = await demoForThisTest({ limits: { connections: 1, idleMs: 1000 } });
  const silent = connect(small.port, '127.0.0.1').resume();
  const cut = once(silent, 'close');
  await once(silent, 'connect');
  await expect(openPeer(small, '/exchange')).rejects.toThrow();
  await cut;
  await vi.waitFor(() => exchange(small), { timeout: 20_000 });
});

test('stopping tells open peers why', async () => {
  const stopping = await startDemo();
  const { closed } = await openPeer(stopping, '/exchange');
  await stopping.close();
  expect(await closed).toEqual({ code: 1001, reason: 'The server is stopping.' });
});
