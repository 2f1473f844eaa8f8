// 200 MB piped to a reader that stalls. Whatever the source has given and the reader has not yet
// taken is in some buffer, so the greatest such lead bounds the memory of both sides together.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { accept, toStreams } from 'lattice-kem/channel';
import { describe, expect, onTestFinished, test } from 'vitest';
import { root } from '../../scripts/lib/paths.js';
import { openPage } from '../channel/page.js';
import { listen, netPair } from '../channel/sockets.js';
import { kem, open } from '../channel/support.js';
import { haveChromium } from '../support/chromium.js';

const [CHUNKS, CHUNK_BYTES] = [200, 1e6];
const maxBufferedBytes = 4e6;
/** The window, and a chunk in each of: the source, the outbox, the joiner and the reader's hands. */
const MOST_LEAD = maxBufferedBytes / CHUNK_BYTES + 4;
const ALL = Array.from({ length: CHUNKS }, (_, index) => index);

/** Chunk n is filled with n. `note` is given the index of each chunk that the reader has taken. */
function upload(channel) {
  const log = { taken: [], lead: 0 };
  let given = 0;
  const source = new ReadableStream({
    pull(controller) {
      if (given === CHUNKS) return controller.close();
      controller.enqueue(new Uint8Array(CHUNK_BYTES).fill(given++));
      log.lead = Math.max(log.lead, given - log.taken.length);
    },
  });
  const done = source.pipeTo(toStreams(channel).writable).then(() => log);
  return { note: (index) => void log.taken.push(index), done };
}

/** Also runs in the page, as text. */
async function readWithStalls(readable, note, sleep) {
  let count = 0;
  for await (const chunk of readable) {
    const isWhole = chunk.length === 1e6 && chunk.every((byte) => byte === chunk[0]);
    await note(isWhole ? chunk[0] : -1);
    if (count++ % 100 === 0) await sleep(3000);
  }
}

test(`over TCP, at most ${MOST_LEAD} MB are held`, async () => {
  const both = { maxBufferedBytes };
  const { client, server } = await open({ both }, await netPair());
  const { note, done } = upload(client);
  const [log] = await Promise.all([done, readWithStalls(toStreams(server).readable, note, sleep)]);
  expect(log.taken).toEqual(ALL);
  expect(log.lead).toBeLessThanOrEqual(MOST_LEAD);
});

describe.skipIf(!haveChromium)('into Chromium', () => {
  test('the same bound holds', async () => {
    const { page, close } = await openPage(`
      import { connect, toStreams } from 'lattice-kem/channel';
      import { loadKem } from 'lattice-kem/ml-kem';

      globalThis.download = async ({ url, options }) => {
        const kem = await loadKem('ML-KEM-768');
        const channel = await connect(new WebSocket(url), { ...options, kem });
        const sleep = (delay) => new Promise((done) => setTimeout(done, delay));
        await (${readWithStalls})(toStreams(channel).readable, globalThis.note, sleep);
        await channel.close();
      };`);
    onTestFinished(close);
    const { server, url } = await listen();
    const options = { pattern: 'pqNN', maxBufferedBytes };
    const uploading = once(server, 'connection').then(async ([socket]) =>
      upload(await accept(socket, { ...options, kem })),
    );
    await page.exposeFunction('note', async (index) => (await uploading).note(index));
    await page.evaluate((input) => globalThis.download(input), { url, options });
    const log = await (await uploading).done;
    expect(log.taken).toEqual(ALL);
    expect(log.lead).toBeLessThanOrEqual(MOST_LEAD);
  });
});

test.each([
  ['ws', 'new WebSocket(url)'],
  ['TCP', 'dial(port, "127.0.0.1")'],
])('a process ends after a silent peer has timed out over %s', async (_, transport) => {
  const { server, url } = await listen();
  server.on('connection', (socket) => socket.pause());
  const silent = createServer({ pauseOnConnect: true }).listen(0, '127.0.0.1');
  await once(silent, 'listening');
  onTestFinished(() => void silent.close());
  const script = `
    import { connect as dial } from 'node:net';
    import { loadKem } from 'lattice-kem';
    import { connect } from 'lattice-kem/channel';
    import { WebSocket } from 'ws';
    const [, url, port] = process.argv;
    const options = { pattern: 'pqNN', kem: await loadKem('ML-KEM-768'), handshakeTimeout: 1000 };
    await connect(${transport}, options).catch((error) => console.log(error.code));`;
  const args = ['--input-type=module', '--eval', script, url, silent.address().port];
  const { stdout } = await promisify(execFile)(process.execPath, args, {
    cwd: root,
    timeout: 25_000,
  });
  expect(stdout.trim()).toBe('ERR_TIMEOUT');
});
