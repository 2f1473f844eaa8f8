// Slow links, slow loops and silent peers, in virtual time and with the default timeouts.
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { KINDS, network, settle, sleep, useVirtualTime } from './network.js';
import { drain, echo, nextMessage, outcomes, start } from './support.js';

const TIMEOUT = 'ERR_TIMEOUT';
const FAST = { bytesPerMs: 100_000 };
const MIB = 1 << 20;

beforeEach(() => {
  useVirtualTime();
});

async function open(kind, setup = {}, shape = {}) {
  const net = network(kind, shape);
  const [client, server] = await settle(Promise.all(start(setup, net)));
  return { client, server, net };
}

async function sendAll(channel, count, size) {
  for (let sent = 0; sent < count; sent++) await channel.send(new Uint8Array(size));
}

/** Runs a loop that takes `work` ms over each message. Gives the number that it handled. */
async function serve(channel, work, reply?) {
  let handled = 0;
  for await (const message of channel) {
    await sleep(work);
    await reply?.(message);
    handled++;
  }
  return handled;
}

async function timed(promise) {
  const began = performance.now();
  const [code] = await settle(outcomes([promise]));
  return { code, elapsed: performance.now() - began };
}

const cases = KINDS.flatMap((kind) => [false, true].map((flowControl) => [kind, flowControl]));

describe.each(cases)('over %s with flowControl %s', (kind, flowControl) => {
  const both = { flowControl };

  test.each([true, false])('5 MB and a close cross a slow link (acks: %s)', async (acks) => {
    const { client, server } = await open(kind, { both });
    const serving = serve(server, 0, acks ? () => server.send('ack') : undefined);
    await settle(sendAll(client, 100, 50_000).then(client.close));
    expect(await settle(serving)).toBe(100);
    expect((await drain(client)).messages.length).toBe(acks ? 100 : 0);
  });

  test.each([4e6, 16e6])('a reply of %i bytes arrives after a close', async (size) => {
    const { client, server } = await open(kind, { both });
    const serving = serve(server, 0, () => server.send(new Uint8Array(size))).then(server.close);
    await settle(client.send('request').then(client.close));
    expect((await nextMessage(client)).length).toBe(size);
    await settle(serving);
  });

  test.each([
    [200, 20],
    [3, 9000],
  ])('a loop answers all of %i requests that take %i ms each', async (count, work) => {
    const { client, server } = await open(kind, { both }, FAST);
    const serving = serve(server, work, server.send);
    await settle(sendAll(client, count, 10).then(client.close));
    const { messages, end } = await drain(client);
    expect([await settle(serving), messages.length, end]).toEqual([count, count, 'closed']);
  });

  test('a reply that takes too long is a timeout, not a clean end', async () => {
    const { client, server } = await open(kind, { both }, FAST);
    const serving = outcomes([serve(server, 60_000, server.send)]);
    expect((await timed(client.send('request').then(client.close))).code).toBe(TIMEOUT);
    expect(await settle(serving)).toEqual(['ERR_CONNECTION_LOST']);
  });

  test('a slow loop that never replies does not time the close out', async () => {
    const { client, server } = await open(kind, { both }, FAST);
    const serving = serve(server, 500);
    await settle(sendAll(client, 100, 10).then(client.close));
    expect(await settle(serving)).toBe(100);
  });

  test('a close to a dead peer times out, later if much may be on its way', async () => {
    const showsProgress = flowControl || kind === 'ws';
    for (const [count, most] of [
      [0, 20_000],
      [100, showsProgress ? 40_000 : 650_000],
    ]) {
      const { client, net } = await open(kind, { both });
      net.stall();
      for (let sent = 0; sent < count; sent++) client.send(new Uint8Array(100_000));
      const { code, elapsed } = await timed(client.close());
      expect(code).toBe(TIMEOUT);
      expect(elapsed).toBeLessThanOrEqual(most);
    }
  });

  test('a cut after both closes fails the side whose data had not arrived', async () => {
    const { client, server, net } = await open(kind, { both });
    const closing = [client.close(), sendAll(server, 1, 1e6).then(server.close)];
    setTimeout(net.cut, 1000);
    expect(await settle(outcomes(closing))).toEqual(Array(2).fill('ERR_CONNECTION_LOST'));
  });
});

test('data sent long ago does not delay a timeout', async () => {
  const { client, net } = await open('browser', {}, FAST);
  await settle(sendAll(client, 10, 100_000).then(() => sleep(100_000)));
  net.stall();
  expect(await timed(client.close())).toEqual({ code: TIMEOUT, elapsed: 10_000 });
});

test('closes that cross do not cut short a long upload', async () => {
  const { client, server } = await open('ws', {}, { bytesPerMs: 50 });
  setTimeout(server.close, 10_000);
  await settle(sendAll(client, 40, 100_000).then(client.close));
  expect((await drain(server)).messages.length).toBe(40);
});

test('data sent while both sockets are paused is confirmed once they resume', async () => {
  const { client, server } = await open('ws', { both: { maxBufferedBytes: 1 } }, FAST);
  async function converse(side) {
    for (const count of [1, 8, 1]) await sendAll(side, count, 300_000).then(() => sleep(1000));
    const [, { messages }] = await Promise.all([side.close(), drain(side)]);
    return messages.length;
  }
  expect(await settle(Promise.all([client, server].map(converse)))).toEqual([10, 10]);
});

describe.each(KINDS)('flow control over %s', (kind) => {
  const both = { flowControl: true, maxBufferedBytes: 2 * MIB };

  test('holds a sender to the pace of a slow reader', async () => {
    const { client, server } = await open(kind, { both }, FAST);
    let [sent, read, lead] = [0, 0, 0];
    const serving = serve(server, 500, () => read++);
    async function upload() {
      for (; sent < 12; lead = Math.max(lead, ++sent - read)) await sendAll(client, 1, MIB);
      await client.close();
    }
    await settle(upload());
    // One is being handled, and the window holds two.
    expect([await settle(serving), lead]).toEqual([12, 3]);
  });

  test('lets both sides send messages larger than the window at once', async () => {
    const { client, server } = await open(kind, { both: { ...both, maxBufferedBytes: 1 } }, FAST);
    const sides = [client, server];
    const reading = sides.map((side) => serve(side, 50));
    await settle(Promise.all(sides.map((side) => sendAll(side, 5, 200_000).then(side.close))));
    expect(await settle(Promise.all(reading))).toEqual([5, 5]);
  });
});

describe.each([
  ['ws', false],
  ['browser', true],
  ['duplex', true],
])('keepAlive over %s with flowControl %s', (kind, flowControl) => {
  const setup = { both: { flowControl }, client: { keepAlive: 1000 } };

  test('keeps an idle link up, and finds a dead peer', async () => {
    const { client, server, net } = await open(kind, setup);
    echo(server).catch(() => {});
    await vi.advanceTimersByTimeAsync(60_000);
    client.send('still there?');
    expect(await settle(nextMessage(client))).toBe('still there?');
    net.stall();
    const { code, elapsed } = await timed(nextMessage(client));
    expect([code, elapsed >= 3000, elapsed <= 4000]).toEqual([TIMEOUT, true, true]);
  });

  test('takes a slow link for a live one', async () => {
    const { client, server } = await open(kind, setup);
    await settle(sendAll(client, 100, 50_000).then(client.close));
    expect((await drain(server)).messages.length).toBe(100);
  });

  test('takes a reader that stalls for a live one, on both sides', async () => {
    const both = { flowControl, keepAlive: 1000, maxBufferedBytes: 1 };
    const { client, server } = await open(kind, { both }, { ...FAST, kernelBytes: 1000 });
    const reading = sleep(100_000).then(() => serve(server, 0));
    await settle(sendAll(client, 50, 100_000).then(client.close));
    expect(await settle(reading)).toBe(50);
  });

  test('does not keep a close waiting', async () => {
    const { client } = await open(kind, { ...setup, server: { allowHalfOpen: true } });
    expect((await timed(client.close())).code).toBe(TIMEOUT);
  });
});
