import { toStreams } from 'lattice-kem/channel';
import { expect, test } from 'vitest';
import { nextMessage, open, outcomes, pause, readAll } from './support.js';

const LOST = 'ERR_CONNECTION_LOST';
const reason = new Error('the disk failed');

test('a pipe through a slow transform comes back whole', async () => {
  const { client, server } = await open();
  const [near, far] = [toStreams(client), toStreams(server)];
  const transform = (text, out) => pause().then(() => out.enqueue(text.toUpperCase()));
  await Promise.all([
    ReadableStream.from(['a', 'b', 'c']).pipeTo(near.writable),
    far.readable.pipeThrough(new TransformStream({ transform })).pipeTo(far.writable),
  ]);
  expect(await readAll(near.readable)).toEqual({ messages: ['A', 'B', 'C'], end: 'closed' });
});

test("a download outlasts the reader's close", async () => {
  const { client, server } = await open();
  async function* source() {
    for (const part of ['a', 'b']) yield pause().then(() => part);
  }
  await Promise.all([
    ReadableStream.from(source()).pipeTo(toStreams(server).writable),
    client.close(),
  ]);
  expect(await readAll(client)).toEqual({ messages: ['a', 'b'], end: 'closed' });
});

test('a side that only reads its stream closes by itself', async () => {
  const { client, server } = await open();
  const [{ end }] = await Promise.all([
    readAll(toStreams(server).readable),
    client.send('a'),
    client.close(),
  ]);
  expect(end).toBe('closed');
});

test.each([
  ['fails', () => Promise.reject(reason)],
  ['gives something that cannot be sent', () => ({})],
])('an upload whose source %s does not end cleanly', async (_, second) => {
  const { client, server } = await open();
  async function* source() {
    yield 'first';
    yield await second();
  }
  await expect(ReadableStream.from(source()).pipeTo(toStreams(client).writable)).rejects.toThrow();
  expect(await readAll(toStreams(server).readable)).toEqual({ messages: ['first'], end: LOST });
});

test("cancelling a download cancels the peer's source, even an idle one", async () => {
  const { client, server } = await open();
  let cancelled;
  const source = new ReadableStream({
    cancel(error) {
      cancelled = error.code;
    },
  });
  const piping = outcomes([source.pipeTo(toStreams(server).writable)]);
  await toStreams(client).readable.cancel(reason);
  expect([await piping, cancelled]).toEqual([[LOST], LOST]);
  await expect(client.send('x')).rejects.toMatchObject({ code: 'ERR_ABORTED', cause: reason });
});

test('an abort does not wait for a write that waits for credit', async () => {
  const { client, server } = await open({ both: { maxBufferedBytes: 1 } });
  const writer = toStreams(client).writable.getWriter();
  await writer.write(new Uint8Array(100_000));
  const blocked = outcomes([writer.write(new Uint8Array(100_000))]);
  expect(await Promise.race([blocked, pause(20)])).toBe(undefined);
  await writer.abort(reason);
  expect(await blocked).toEqual(['ERR_ABORTED']);
  expect((await readAll(server)).end).toBe(LOST);
});

test('a write that comes too late drops nothing that is unread', async () => {
  const { client, server } = await open();
  await client.send('unread');
  server.close();
  const writer = toStreams(server).writable.getWriter();
  expect(await outcomes([writer.write('late'), client.close()])).toEqual([
    'ERR_CHANNEL_CLOSED',
    'ok',
  ]);
  expect(await nextMessage(server)).toBe('unread');
});

test('anything but a channel is refused', () => {
  expect(() => toStreams(Promise.resolve())).toThrow('await it first');
  expect(() => toStreams(undefined)).toThrow('must be a Channel');
});
