// Slow links, slow loops and silent peers, on the fake clock and with the default timeouts.
import { beforeEach, describe, expect, test } from 'vitest';
import { now, pendingTimers, settle, sleep, useFakeClock } from './clock.js';
import { KINDS, network, promptKem } from './network.js';
import { echo, nextMessage, outcomes, readAll, start } from './support.js';

const TIMEOUT = 'ERR_TIMEOUT';
const LOST = 'ERR_CONNECTION_LOST';
const FAST = { bytesPerMs: 100_000 };
const MIB = 1 << 20;

beforeEach(useFakeClock);

async function open(kind, setup = {}, shape = {}) {
  const net = network(kind, shape);
  const [client, server] = await settle(
    Promise.all(start({ ...setup, both: { kem: promptKem, ...setup.both } }, net)),
  );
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
  const began = now();
  const [code] = await settle(outcomes([promise]));
  return { code, elapsed: now() - began };
}

describe.each(KINDS)('over %s', (kind) => {
  test('2 MB and a close cross a slow link, and so does a long reply', async () => {
    const { client, server } = await open(kind, {}, { bytesPerMs: 50 });
    const serving = serve(server, 0, () => server.send(new Uint8Array(2e6))).then(server.close);
    await settle(sendAll(client, 1, 2e6).then(client.close));
    expect((await nextMessage(client)).length).toBe(2e6);
    await settle(serving);
  });

  test('a late, slow reader holds the sender to its pace', async () => {
    const { client, server } = await open(kind, { both: { maxBufferedBytes: MIB / 2 } }, FAST);
    let [sent, read, lead] = [0, 0, 0];
    const serving = sleep(60_000).then(() => serve(server, 500, () => read++));
    async function upload() {
      for (; sent < 8; lead = Math.max(lead, ++sent - read)) await sendAll(client, 1, MIB / 4);
      await client.close();
    }
    await settle(upload());
    // One is being handled, and the window holds two.
    expect([await settle(serving), lead]).toEqual([8, 3]);
  });

  test.each([undefined, 1000])('a cut with code %s fails both closes', async (code) => {
    const { client, server, net } = await open(kind);
    net.stall();
    const closing = [client, server].map((side) => sendAll(side, 5, 10).then(side.close));
    setTimeout(net.cut, 1000, code);
    expect(await settle(outcomes(closing))).toEqual([LOST, LOST]);
  });
});

describe('a client that sends and closes at once', () => {
  async function ask(count, work) {
    const { client, server } = await open('ws');
    const serving = outcomes([work(server)]);
    const [closed] = await settle(outcomes([sendAll(client, count, 10).then(client.close)]));
    const { messages, end } = await readAll(client);
    return { closed, replies: messages.length, end, served: (await settle(serving))[0] };
  }

  const answered = (replies) => ({ closed: 'ok', replies, end: 'closed', served: 'ok' });

  test('gets its reply from a loop that starts late', async () => {
    const work = (server) => sleep(300).then(() => echo(server));
    expect(await ask(1, work)).toEqual(answered(1));
  });

  test('gets a reply that is streamed after the loop was left', async () => {
    async function work(server) {
      await nextMessage(server);
      for (let part = 0; part < 3; part++) await sleep(500).then(() => server.send('part'));
      await server.close();
    }
    expect(await ask(1, work)).toEqual(answered(3));
  });

  test('gets a second reply that comes 8 s after the first', async () => {
    const reply = (server) => server.send('accepted').then(() => sleep(8000));
    const work = (server) => serve(server, 0, () => reply(server).then(() => server.send('done')));
    expect(await ask(1, work)).toEqual(answered(2));
  });

  test('waits for a slow loop for as long as that makes progress', async () => {
    expect(await ask(5, (server) => serve(server, 9000, server.send))).toEqual(answered(5));
    expect(await ask(100, (server) => serve(server, 500))).toEqual(answered(0));
  });

  test('times out on a reply that takes too long', async () => {
    const result = await ask(1, (server) => serve(server, 60_000, server.send));
    expect(result).toEqual({ closed: TIMEOUT, replies: 0, end: TIMEOUT, served: LOST });
  });

  test.each([
    [4, 'aborts', LOST],
    [4, 'does nothing', TIMEOUT],
    [10, 'does nothing', TIMEOUT],
  ])(
    'fails if the handler throws on request %i of 10 and the server %s',
    async (bad, act, code) => {
      let seen = 0;
      const work = (server) =>
        serve(server, 100, () => (++seen === bad ? Promise.reject() : server.send('reply'))).catch(
          () => act === 'aborts' && sleep(100).then(server.abort),
        );
      expect(await ask(10, work)).toMatchObject({ closed: code, replies: bad - 1, end: code });
    },
  );

  test('fails if its upload is aborted after 21 of 30 parts', async () => {
    let seen = 0;
    const work = (server) => serve(server, 1000, () => ++seen === 21 && server.abort());
    expect((await ask(30, work)).closed).toBe(LOST);
  });

  test('is told that its own unread replies are why the close stalls', async () => {
    const { client, server } = await open('ws', { client: { maxBufferedBytes: MIB } }, FAST);
    const serving = outcomes([serve(server, 0, () => sendAll(server, 1, MIB / 2))]);
    await expect(settle(sendAll(client, 4, 10).then(client.close))).rejects.toMatchObject({
      code: 'ERR_BUFFER_FULL',
      message: expect.stringContaining('wait unread on this side'),
    });
    expect(await settle(serving)).toEqual([LOST]);
  });
});

describe('drain', () => {
  test('answers every request that the client was allowed to send', async () => {
    const { client, server } = await open('ws', {}, { latency: 100 });
    const serving = serve(server, 70, server.send);
    let sent = 0;
    async function keepAsking() {
      for (; ; sent++) await client.send('request').then(() => sleep(30));
    }
    const calls = [keepAsking(), sleep(1000).then(server.drain), serving];
    expect(await settle(outcomes(calls))).toEqual(['ERR_CHANNEL_CLOSED', 'ok', 'ok']);
    expect(sent).toBeGreaterThan(30);
    expect(await readAll(client)).toEqual({ messages: Array(sent).fill('request'), end: 'closed' });
  });

  test('leaves the close of a half-open side to the program', async () => {
    const { client, server } = await open('ws', { server: { allowHalfOpen: true } });
    const finish = () => sleep(5000).then(() => Promise.all([server.send('bye'), server.close()]));
    await settle(Promise.all([server.drain(), readAll(server).then(finish)]));
    expect(await readAll(client)).toEqual({ messages: ['bye'], end: 'closed' });
  });
});

test.each(['close', 'drain'])('a %s to a dead peer times out', async (call) => {
  const { client, net } = await open('browser');
  await settle(sendAll(client, 10, 100_000).then(() => sleep(100_000)));
  net.stall();
  expect(await timed(client[call]())).toEqual({ code: TIMEOUT, elapsed: 10_000 });
});

test.each(['close', 'abort'])('no timer outlasts a %s', async (call) => {
  const { client, server } = await open('port', { both: { keepAlive: 1000 } }, FAST);
  await settle(outcomes([echo(server), client.send('hello'), client[call]()]));
  await settle(sleep(50));
  expect(pendingTimers()).toBe(0);
});

test('both sides can send messages larger than the window at once', async () => {
  const { client, server } = await open('ws', { both: { maxBufferedBytes: 1 } }, FAST);
  const sides = [client, server];
  const reading = sides.map((side) => serve(side, 50));
  await settle(Promise.all(sides.map((side) => sendAll(side, 5, 200_000).then(side.close))));
  expect(await settle(Promise.all(reading))).toEqual([5, 5]);
});

describe.each(['ws', 'browser', 'duplex', 'streams'])('keepAlive over %s', (kind) => {
  const both = { keepAlive: 1000 };

  test('keeps an idle link up, and finds a dead peer', async () => {
    const { client, server, net } = await open(kind, { client: both });
    echo(server).catch(() => {});
    await settle(sleep(60_000));
    client.send('still there?');
    expect(await settle(nextMessage(client))).toBe('still there?');
    net.stall();
    const { code, elapsed } = await timed(nextMessage(client));
    expect([code, elapsed >= 3000, elapsed <= 4000]).toEqual([TIMEOUT, true, true]);
  });

  test('takes a link of 12 kB/s for a live one', async () => {
    const { client, server } = await open(kind, { both }, { bytesPerMs: 12, split: () => 1400 });
    const [handled] = await settle(
      Promise.all([serve(server, 0), sendAll(client, 3, 200_000).then(client.close)]),
    );
    expect(handled).toBe(3);
  });

  test('takes a reader that stalls for a live one', async () => {
    const { client, server } = await open(kind, { both: { ...both, maxBufferedBytes: 1 } }, FAST);
    const reading = sleep(100_000).then(() => serve(server, 0));
    await settle(sendAll(client, 5, 100_000).then(client.close));
    expect(await settle(reading)).toBe(5);
  });

  test('does not keep a close waiting', async () => {
    const { client } = await open(kind, { both, server: { allowHalfOpen: true } });
    expect((await timed(client.close())).code).toBe(TIMEOUT);
  });
});
