import fc from 'fast-check';
import type { Channel } from 'lattice-kem/channel';
import { expect, test } from 'vitest';
import { memoryPair } from './sockets.js';
import { onBothProviders, PATTERNS, readAll, start } from './support.js';

const SCRIPT = ['one', '', 'x'.repeat(70_000), 'one'];
/** The first credit, four messages of which one is an announcement and two records, and the close. */
const RECORDS = 8;
/** How many messages are whole after each number of records. */
const WHOLE = [0, 0, 1, 2, 2, 2, 3, 4, 4];
/** Handshake messages and ready records. */
const OPENING = {
  pqNN: { client: 2, server: 1 },
  pqNK: { client: 2, server: 1 },
  pqXX: { client: 3, server: 3 },
};

/** Each gives the frames that arrive in place of `frame`. A reordered one follows the next. */
const ATTACKS = {
  flip: (frame, at) => [frame.with(at % frame.length, frame[at % frame.length] ^ (1 << (at % 8)))],
  drop: () => [],
  repeat: (frame) => [frame, frame],
  reorder: () => [],
  truncate: (frame, at) => [frame.subarray(0, at % frame.length)],
  extend: (frame) => [Buffer.concat([frame, Buffer.alloc(1)])],
};

async function converse(opening) {
  let channel: Channel;
  try {
    channel = await opening;
  } catch (error) {
    return { messages: [], end: error.code };
  }
  for (const message of SCRIPT) channel.send(message);
  channel.close();
  return readAll(channel);
}

/** A missing frame can stall a conversation. This ends it as a timeout would, but sooner. */
function cutAfter(sender, frames) {
  if (sender.sent.length >= frames || sender.readyState !== 1) sender.close();
  else setImmediate(cutAfter, sender, frames);
}

async function run({ pattern, psk, from, index, attack, at }) {
  const sockets = memoryPair();
  const sender = sockets[from];
  const opening = OPENING[pattern][from];
  sender.route = (frame, count) => {
    if (attack === 'reorder' && count === index + 1) return [frame, sender.sent[index]];
    if (count !== index) return [frame];
    const arriving = ATTACKS[attack](frame, at);
    // The sender's last opening frame needs no answer if it is the last of the whole opening.
    const goesOn =
      index >= (from === (pattern === 'pqXX' ? 'server' : 'client') ? opening - 1 : opening);
    if (arriving.length === 0) setImmediate(cutAfter, sender, goesOn ? opening + RECORDS : 0);
    return arriving;
  };
  const both = psk ? { psk: new Uint8Array(32).fill(7) } : {};
  const [client, server] = await Promise.all(start({ pattern, both }, sockets).map(converse));
  const [victim, other] = from === 'client' ? [server, client] : [client, server];

  for (const { messages, end } of [victim, other]) {
    expect(messages).toEqual(end === 'closed' ? SCRIPT : SCRIPT.slice(0, messages.length));
    expect(end).toMatch(/^(closed|ERR_(AUTHENTICATION_FAILED|PROTOCOL|CONNECTION_LOST))$/);
  }
  // Only a copy of the close goes unnoticed, since nothing is read after it.
  if (attack === 'repeat' && index === opening + RECORDS - 1) return;
  expect(victim.end).not.toBe('closed');
  const intactRecords = Math.max(0, index - opening + (attack === 'repeat' ? 1 : 0));
  expect(victim.messages.length).toBeLessThanOrEqual(WHOLE[intactRecords]);
}

const stages = PATTERNS.flatMap((pattern) =>
  ['client', 'server'].flatMap((from) =>
    Array.from({ length: OPENING[pattern][from] + RECORDS }, (_, index) => ({
      pattern,
      from,
      index,
    })),
  ),
);

onBothProviders((provider) => {
  test.each(Object.keys(ATTACKS))('no %s at any stage delivers a wrong message', async (attack) => {
    const choices = fc.record({ psk: fc.boolean(), at: fc.noBias(fc.nat(2 ** 20)) });
    // WebCrypto is slower, and runs the same logic, so it gets every third stage.
    const step = provider === 'WebCrypto' ? 3 : 1;
    for (let seed = attack.length % step; seed < stages.length; seed += step) {
      const property = fc.asyncProperty(choices, (choice) =>
        run({ ...stages[seed], ...choice, attack }),
      );
      await fc.assert(property, { seed, numRuns: Number(process.env.TAMPER_RUNS ?? 1) });
    }
  });
});

test('the conversation succeeds when left alone', async () => {
  const results = await Promise.all(start({ pattern: 'pqXX' }).map(converse));
  expect(results).toEqual(Array(2).fill({ messages: SCRIPT, end: 'closed' }));
});
