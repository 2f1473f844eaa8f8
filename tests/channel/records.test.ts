import { createCipheriv } from 'node:crypto';
import { accept } from 'lattice-kem/channel';
import { expect, test } from 'vitest';
import { nodePrimitives } from '../../src/base/platform/node.js';
import { webPrimitives } from '../../src/base/platform/web.js';
import { CipherState } from '../../src/channel/cipher-state.js';
import { Handshake } from '../../src/channel/handshake.js';
import { Link } from '../../src/channel/link.js';
import { readOptions } from '../../src/channel/options.js';
import { newRecord } from '../../src/channel/records.js';
import { memoryPair } from './sockets.js';
import { hex, onBothProviders, optionsFor, readAll } from './support.js';

const primitives = () => nodePrimitives() ?? webPrimitives();

/** What a server makes of a client that has the keys but sends any records it likes. */
async function serve(records, both = {}, readsLate = false) {
  const sockets = memoryPair();
  const options = optionsFor({ both });
  const read = (channel) =>
    readsLate ? link.ended.promise.then(() => readAll(channel)) : readAll(channel);
  const result = accept(sockets.server, options.server).then(read, ({ code }) => ({
    refused: code,
  }));
  const link = new Link(sockets.client);
  const handshake = await Handshake.start(readOptions(options.client, true), primitives());
  await link.send(await handshake.write());
  await handshake.read(await link.receive());
  const { sending } = await handshake.split();
  for (const record of records) sockets.client.send(await sending.seal(Uint8Array.from(record)));
  sockets.client.close();
  return result;
}

const READY = [0];
const CLOSE = [4];
const FULL_PART = new Uint8Array(65519).fill(97).fill(3, 0, 1);

test('records have the documented types', async () => {
  expect(await serve([READY, [1, 7], [2, 104, 105], FULL_PART, [2], CLOSE])).toEqual({
    messages: [Uint8Array.of(7), 'hi', 'a'.repeat(65518)],
    end: 'closed',
  });
});

test.each([
  ['a record with no type', [[]]],
  ['an unknown type', [[8]]],
  ['a drain with a body', [[7, 0]]],
  ['a second ready record', [READY]],
  ['an empty part', [[3], [1]]],
  ['a short part', [FULL_PART.subarray(0, -1), [1]]],
  ['a close inside a message', [FULL_PART]],
  ['a close with a body', [[4, 0]]],
  ['text that is not UTF-8', [[2, 0xed, 0xa0, 0x80]]],
])('%s is a protocol error', async (_, records) => {
  expect(await serve([READY, ...records, CLOSE])).toEqual({ messages: [], end: 'ERR_PROTOCOL' });
});

test('the first record must be a ready record', async () => {
  expect(await serve([[1, 7], CLOSE])).toEqual({ refused: 'ERR_PROTOCOL' });
});

const NO_ROOM = { maxBufferedBytes: 1 };
const CREDIT = [5, ...Array(16).fill(0)];
const PING = [6];
const DRAIN = [7];

test('credits, pings and drains may come anywhere', async () => {
  const records = [READY, PING, CREDIT, [2, 104, 105], CLOSE, CREDIT, DRAIN];
  expect(await serve(records, NO_ROOM)).toEqual({ messages: ['hi'], end: 'closed' });
});

test.each([
  ['a short credit', [CREDIT.slice(0, -1)]],
  ['a ping with a body', [[6, 0]]],
  ['data beyond the credit', [[1], FULL_PART, FULL_PART, FULL_PART, [1]]],
])('%s is a protocol error', async (_, records) => {
  const result = serve([READY, ...records, CLOSE], NO_ROOM, true);
  expect((await result).end).toBe('ERR_PROTOCOL');
});

function gcm(key, counter, plaintext) {
  const iv = Buffer.alloc(12);
  iv.writeBigUInt64BE(BigInt(counter), 4);
  const cipher = createCipheriv('aes-256-gcm', key, iv);
  return Buffer.concat([cipher.update(plaintext), cipher.final(), cipher.getAuthTag()]);
}

onBothProviders(() => {
  test.each([2 ** 20, 3 * 2 ** 20, 2 ** 40])('the key changes before record %i', async (due) => {
    const key = Buffer.alloc(32, 1);
    const nextKey = gcm(key, 2n ** 64n - 1n, Buffer.alloc(32)).subarray(0, 32);
    const [sending, receiving] = [0, 1].map(() => new CipherState(primitives(), Buffer.from(key)));
    sending.counter = receiving.counter = due - 1;
    const record = Uint8Array.of(1, 2, 3);
    for (const counter of [due - 1, due, due + 1]) {
      const frame = await sending.sealInPlace(newRecord(1, record.subarray(1)));
      expect(hex(frame)).toBe(hex(gcm(counter < due ? key : nextKey, counter, record)));
      expect(hex(await receiving.open(frame))).toBe(hex(record));
    }
  });

  test('a cipher wipes its input, and stays dead if destroyed during a rekey', async () => {
    const material = new Uint8Array(64).fill(1);
    const cipher = new CipherState(primitives(), material);
    expect(material.some(Boolean)).toBe(false);
    const rekeying = cipher.rekey();
    cipher.destroy();
    await expect(rekeying).rejects.toThrow('erased');
    await expect(cipher.seal(material)).rejects.toThrow('erased');
  });
});
