import { once } from 'node:events';
import { loadKem } from 'lattice-kem';
import { connect } from 'lattice-kem/channel';
import { expect, test } from 'vitest';
import { demoForThisTest, openPeer } from './support.js';

const kem = await loadKem('X-Wing');

async function pinnedKey(demo) {
  const page = await (await fetch(demo.url)).text();
  return Buffer.from(page.match(/name="pinned-key" content="(\w+)"/)[1], 'hex');
}

async function join(demo, key?) {
  const peerPublicKey = key ?? (await pinnedKey(demo));
  const peer = await openPeer(demo, '/chat');
  const channel = await connect(peer.socket, { pattern: 'pqNK', kem, peerPublicKey });
  const notices = channel[Symbol.asyncIterator]();
  /** The next notice that is not a list of members. */
  async function next() {
    const notice = JSON.parse((await notices.next()).value);
    return notice.type === 'members' ? next() : notice;
  }
  return { ...peer, channel, next, name: (await next()).name };
}

test('a message is echoed, and passed to those who are still in the room', async () => {
  const demo = await demoForThisTest();
  const [first, second] = [await join(demo), await join(demo)];
  const text = '👩🏽‍❤️‍💋‍👨🏿'.repeat(500);
  await first.channel.send(text);
  expect(await first.next()).toEqual({ type: 'echo', text, others: 1 });
  expect(await second.next()).toEqual({ type: 'said', name: first.name, text });

  await second.channel.close();
  await expect.poll(() => demo.log).toContain(`${second.name} left the chat.`);
  await first.channel.send('anyone?');
  expect(await first.next()).toEqual({ type: 'echo', text: 'anyone?', others: 0 });
});

test('a member who breaks the rules is dropped, and the others hear nothing of it', async () => {
  const demo = await demoForThisTest();
  const bystander = await join(demo);
  const offences = [
    [({ channel }) => channel.send('x'.repeat(501)), 4400],
    [({ channel }) => channel.send(new Uint8Array(4)), 4400],
    [({ socket }) => socket.send(new Uint8Array(21_000)), 1009],
    [({ socket }) => socket.send(new Uint8Array(40)), 4000],
    [({ socket }) => socket.send('not encrypted'), 4000],
  ];
  for (const [offend, code] of offences) {
    const member = await join(demo);
    offend(member);
    expect((await member.closed).code).toBe(code);
  }
  await bystander.channel.send('still here');
  expect(await bystander.next()).toMatchObject({ type: 'echo', text: 'still here' });
});

test('a member who stops reading is dropped without holding up the room', async () => {
  const demo = await demoForThisTest();
  const [talker, stalled] = [await join(demo), await join(demo)];
  stalled.socket.pause();
  // JSON spells each of these with six bytes, which fills the socket sooner.
  const text = '\x01'.repeat(500);
  let others = 1;
  for (let sent = 0; others === 1 && sent < 20_000; sent++) {
    await talker.channel.send(text);
    ({ others } = await talker.next());
  }
  expect(others).toBe(0);
  stalled.socket.terminate();
});

test('a client that pins another key gets no channel', async () => {
  const demo = await demoForThisTest();
  await expect(join(demo, kem.generateKeyPair().publicKey)).rejects.toThrow('during the handshake');
  expect((await join(demo)).name).toBe('Guest 1');
});

test('silence is timed out before the handshake, but a member may only listen', async () => {
  const demo = await demoForThisTest({ limits: { idleMs: 1000, keepAliveMs: 500 } });
  const [mute, member] = await Promise.all([openPeer(demo, '/chat'), join(demo)]);
  await mute.closed;
  await expect.poll(() => demo.log.join()).toContain('did not end within 1000 ms');
  for (let pings = 0; pings < 4; pings++) await once(member.socket, 'message');
  await member.channel.send('still here');
  expect(await member.next()).toMatchObject({ type: 'echo' });

  member.socket.pause();
  await expect.poll(() => demo.log.join(), { timeout: 60_000 }).toContain('(keepAlive)');
  member.socket.terminate();
});

test('a burst of 7 × 300 messages reaches every reader', async () => {
  const demo = await demoForThisTest();
  const members = await Promise.all(Array.from({ length: 7 }, () => join(demo)));
  async function burst({ channel, next }) {
    for (let index = 0; index < 300; index++) channel.send(String(index).padEnd(500));
    const counts = { said: 0, echo: 0 };
    while (counts.said + counts.echo < 2100) counts[(await next()).type]++;
    return counts;
  }
  for (const counts of await Promise.all(members.map(burst))) {
    expect(counts).toEqual({ said: 1800, echo: 300 });
  }
});
