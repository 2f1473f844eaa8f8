import { randomBytes } from 'node:crypto';
import { getEventListeners } from 'node:events';
import { describe, expect, test, vi } from 'vitest';
import { wsPair } from './sockets.js';
import {
  detached,
  echo,
  nextMessage,
  onBothProviders,
  open,
  outcomes,
  pause,
  readAll,
} from './support.js';

const BODY = 65518;
const LOST = 'ERR_CONNECTION_LOST';

onBothProviders(() => {
  test('sends that are not awaited keep their order, kind and bytes', async () => {
    const { client, server } = await open({}, await wsPair());
    const sizes = [0, 1, BODY - 1, BODY, BODY + 1, 2 * BODY, 2 * BODY + 1, 3];
    const texts = ['', '\ufeffmarked', '\0', `a${'😀'.repeat(BODY / 2)}`];
    const sent = [...sizes.map((size) => randomBytes(size)), ...texts];
    echo(server);
    for (const message of sent) client.send(message);
    client.close();
    const { messages, end } = await readAll(client);
    expect([messages.length, end]).toEqual([sent.length, 'closed']);
    expect(messages.slice(sizes.length)).toEqual(texts);
    for (const [index, size] of sizes.entries()) {
      expect(messages[index].constructor).toBe(Uint8Array);
      expect(messages[index].buffer.byteLength).toBe(size);
      expect(sent[index].equals(messages[index])).toBe(true);
    }
  });

  test('a buffer may change as soon as send returns', async () => {
    const { client, server } = await open();
    const buffer = new Uint8Array(3 * BODY);
    for (const value of [1, 2]) client.send(buffer.fill(value));
    buffer.fill(9);
    for (const value of [1, 2]) {
      expect((await nextMessage(server)).every((byte) => byte === value)).toBe(true);
    }
  });

  test('both sides may close at once', async () => {
    const { client, server } = await open({}, await wsPair());
    const calls = [client.send('a'), server.send('b'), client.close(), server.close()];
    expect(await outcomes(calls)).toEqual(['ok', 'ok', 'ok', 'ok']);
    expect(await readAll(client)).toEqual({ messages: ['b'], end: 'closed' });
    expect(await readAll(server)).toEqual({ messages: ['a'], end: 'closed' });
  });

  test('a cut throws, after the messages that came before it', async () => {
    const { client, server, sockets } = await open();
    await client.send('first');
    await client.send('second');
    sockets.client.close(1000);
    server.send('into the void');
    expect(await readAll(server)).toEqual({ messages: ['first', 'second'], end: LOST });
    expect(await outcomes([server.send('x'), server.close()])).toEqual([LOST, LOST]);
  });

  test.each([
    ['a cut', LOST, ({ sockets }) => sockets.server.close()],
    ['an abort', 'ERR_ABORTED', ({ controller }) => controller.abort()],
    ['a text frame', 'ERR_PROTOCOL', ({ sockets }) => sockets.server.inject('hello')],
    [
      'a forgery',
      'ERR_AUTHENTICATION_FAILED',
      ({ sockets }) => sockets.server.inject(randomBytes(40)),
    ],
  ])('%s rejects every pending call and leaves nothing behind', async (_, code, fail) => {
    const controller = new AbortController();
    const { client, sockets } = await open({ client: { signal: controller.signal } });
    sockets.client.bufferedAmount = 1 << 30;
    const pending = [nextMessage(client), client.send('a'), client.send('b')];
    client.send('never awaited');
    pending.push(client.close());
    fail({ sockets, controller });
    expect(await outcomes(pending)).toEqual(Array(4).fill(code));
    await new Promise(setImmediate);
    expect(sockets.client.readyState).toBe(3);
    expect(sockets.client.listenerCount).toBe(0);
    expect(getEventListeners(controller.signal, 'abort').length).toBe(0);
  });
});

describe('send', () => {
  test('takes any kind of buffer or view', async () => {
    const { client, server } = await open();
    const { buffer } = Uint8Array.of(1, 2, 3, 4);
    const shared = new Uint8Array(new SharedArrayBuffer(1)).fill(7);
    for (const view of [buffer, new DataView(buffer, 1, 2), new Uint16Array(buffer, 2), shared]) {
      client.send(view);
    }
    client.close();
    const { messages } = await readAll(server);
    expect(messages.map((bytes) => [...bytes])).toEqual([[1, 2, 3, 4], [2, 3], [3, 4], [7]]);
  });

  test('refuses a bad message and carries on', async () => {
    const { client, server } = await open({ both: { maxMessageBytes: 4 } });
    const messages = [{ a: 1 }, 'a\ud83d', '\ude00', 'ééé', new Uint8Array(5), detached(1), 'four'];
    expect(await outcomes(messages.map((message) => client.send(message)))).toEqual([
      'ERR_INVALID_TYPE',
      'ERR_INVALID_ENCODING',
      'ERR_INVALID_ENCODING',
      'ERR_MESSAGE_TOO_LARGE',
      'ERR_MESSAGE_TOO_LARGE',
      'ERR_INVALID_TYPE',
      'ok',
    ]);
    expect(await nextMessage(server)).toBe('four');
  });

  test('waits until a standard socket has drained', async () => {
    const { client, sockets } = await open();
    sockets.client.bufferedAmount = 2 << 20;
    const sent = client.send('a').then(() => 'sent');
    expect(await Promise.race([sent, pause(20)])).toBe(undefined);
    sockets.client.bufferedAmount = 0;
    expect(await sent).toBe('sent');
  });

  test('in a loop lets other work run', async () => {
    const { client } = await open();
    let ran = false;
    setImmediate(() => {
      ran = true;
    });
    for (let count = 0; count < 1000 && !ran; count++) await client.send('');
    expect(ran).toBe(true);
  });
});

describe('limits', () => {
  test('the default lets 16 MiB through and no more', async () => {
    const { client, server } = await open({}, await wsPair());
    const message = new Uint8Array((16 << 20) + 1);
    const sends = [client.send(message), client.send(message.subarray(1))];
    expect(await outcomes(sends)).toEqual(['ERR_MESSAGE_TOO_LARGE', 'ok']);
    expect((await nextMessage(server)).length).toBe(16 << 20);
  });

  test('an oversized message fails before its end has come', async () => {
    const { client, server, sockets } = await open({ server: { maxMessageBytes: BODY } });
    sockets.client.route = (frame) => (frame.length === 18 ? [] : [frame]);
    client.send(new Uint8Array(2 * BODY + 1));
    expect(await readAll(server)).toEqual({ messages: [], end: 'ERR_MESSAGE_TOO_LARGE' });
  });

  test.each([0, 1000])(
    'without flowControl, unread messages of %i bytes overflow',
    async (size) => {
      const { client, server } = await open({
        server: { flowControl: false, maxBufferedBytes: 10_000 },
      });
      for (let count = 0; count < 100; count++) client.send(new Uint8Array(size));
      expect((await readAll(client)).end).toBe(LOST);
      const { messages, end } = await readAll(server);
      expect([messages.length, end]).toEqual([
        Math.floor(10_000 / (size + 256)),
        'ERR_BUFFER_FULL',
      ]);
    },
  );

  test('a message that the peer finds too large fails the close', async () => {
    const { client, server } = await open({ server: { maxMessageBytes: 4 } });
    const calls = [client.send('too large'), client.close(), server.close()];
    expect(await outcomes(calls)).toEqual(['ok', LOST, 'ERR_MESSAGE_TOO_LARGE']);
  });
});

describe('closing', () => {
  test('needs no reader on the side that closes, and leaves nothing behind', async () => {
    const { signal } = new AbortController();
    const { client, server, sockets } = await open({ both: { signal } });
    server.send('unread');
    expect(await outcomes([client.close(), client.close(), client.send('late')])).toEqual([
      'ok',
      'ok',
      'ERR_CHANNEL_CLOSED',
    ]);
    expect(await outcomes([server.close(), server.send('late')])).toEqual([
      'ok',
      'ERR_CHANNEL_CLOSED',
    ]);
    expect(await readAll(client)).toEqual({ messages: ['unread'], end: 'closed' });
    await pause();
    expect(sockets.client.closeCode ?? sockets.server.closeCode).toBe(1000);
    expect([sockets.client.listenerCount, sockets.server.listenerCount]).toEqual([0, 0]);
    expect(getEventListeners(signal, 'abort').length).toBe(0);
  });

  test('times out if the peer never answers', async () => {
    const { client, sockets } = await open({ client: { closeTimeout: 20 } }, await wsPair());
    sockets.server.pause();
    const calls = [nextMessage(client), client.close()];
    expect(await outcomes(calls)).toEqual(['ERR_TIMEOUT', 'ERR_TIMEOUT']);
    await vi.waitFor(() => expect(sockets.client.readyState).toBe(3));
  });
});

describe('iterating', () => {
  test('leaving a loop keeps the channel open and loses no message', async () => {
    const { client, server } = await open();
    const abandoned = server[Symbol.asyncIterator]();
    const pending = abandoned.next();
    await abandoned.return();
    expect((await pending).done).toBe(true);
    for (const text of ['one', 'two']) client.send(text);
    expect([await nextMessage(server), await nextMessage(server)]).toEqual(['one', 'two']);
  });

  test('reads that overlap are served in order', async () => {
    const { client, server } = await open();
    const reads = server[Symbol.asyncIterator]();
    const results = Promise.all([reads.next(), reads.next(), reads.next()]);
    for (const text of ['one', 'two']) client.send(text);
    client.close();
    expect((await results).map(({ value }) => value)).toEqual(['one', 'two', undefined]);
  });

  test('an abort drops what is unread', async () => {
    const controller = new AbortController();
    const { client, server } = await open({ server: { signal: controller.signal } });
    await client.send('unread');
    await pause();
    controller.abort();
    expect(await readAll(server)).toEqual({ messages: [], end: 'ERR_ABORTED' });
  });
});
