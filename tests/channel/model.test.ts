import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { CAN_PAUSE, KINDS, network, settle, sleep, useVirtualTime } from './network.js';
import { outcomes, start } from './support.js';

/** Well within the default timeouts, so that a schedule without a mishap must end cleanly. */
const delay = fc.constantFrom(0, 0, 0, 1, 20, 400);
const side = fc.record({
  sends: fc.array(
    fc.record({
      size: fc.constantFrom(4, 4, 300, 20_000, 65_518, 65_519, 300_000),
      awaited: fc.boolean(),
      delay,
    }),
    { maxLength: 8 },
  ),
  readDelays: fc.array(delay, { minLength: 1, maxLength: 3 }),
  beginsLoopAfter: delay,
  closes: fc.boolean(),
  allowHalfOpen: fc.boolean(),
  maxBufferedBytes: fc.constantFrom(undefined, 1, 100_000),
});
const mishap = fc.record({
  kind: fc.constantFrom('cut', 'stall', 'freeze', 'abort client', 'abort server'),
  /** As a share of the time that the schedule takes when left alone. Most faults hide at its end. */
  at: fc.constantFrom(0, 0.1, 0.3, 0.5, 0.7, 0.9, 0.97, 0.99, 0.999),
});
const schedule = fc.record({
  sides: fc.tuple(side, side),
  serverEchoes: fc.boolean(),
  keepAlive: fc.constantFrom(undefined, 1000),
  shape: fc.record({
    bytesPerMs: fc.constantFrom(200, 100_000),
    kernelBytes: fc.constantFrom(1000, 4 << 20),
    latency: fc.constantFrom(0, 30),
  }),
  mishaps: fc.array(mishap, { minLength: 1, maxLength: 2 }),
});

const label = (message) => `${new DataView(message.buffer).getUint32(0)}:${message.length}`;

/** Plays one side, and notes all that it sees. */
async function play(channel, plan, { echoes, mustClose }) {
  const log = { sent: [], results: [], received: [], end: 'closed' };
  const send = (message) => {
    const sending = channel.send(message);
    log.sent.push(label(message));
    log.results.push(sending);
    return sending.catch(() => {});
  };
  async function read() {
    if (plan.beginsLoopAfter && !echoes) await sleep(plan.beginsLoopAfter);
    for await (const message of channel) {
      const wait = plan.readDelays[log.received.push(label(message)) % plan.readDelays.length];
      if (wait) await sleep(wait);
      if (echoes) await send(message);
    }
  }
  const reading = read().catch(({ code }) => Object.assign(log, { end: code }));
  for (const [index, { size, awaited, delay }] of echoes ? [] : plan.sends.entries()) {
    if (delay) await sleep(delay);
    const message = new Uint8Array(size);
    new DataView(message.buffer).setUint32(0, index);
    const sending = send(message);
    if (awaited) await sending;
  }
  if (echoes || !(plan.closes || mustClose)) await reading;
  const [closed] = await outcomes([channel.close()]);
  await reading;
  const results = await outcomes(log.results);
  return { ...log, closed, results, resolved: log.sent.filter((_, at) => results[at] === 'ok') };
}

async function run(kind, flowControl, plan, mishaps) {
  const net = network(kind, plan.shape);
  const keepAlive = flowControl || kind === 'ws' ? plan.keepAlive : undefined;
  const [client, server] = plan.sides.map(({ allowHalfOpen, maxBufferedBytes }) => ({
    allowHalfOpen,
    maxBufferedBytes: flowControl || CAN_PAUSE.includes(kind) ? maxBufferedBytes : undefined,
  }));
  const setup = { pattern: 'pqNN', both: { flowControl, keepAlive }, client, server };
  const channels = await settle(Promise.all(start(setup, net)));
  const aborted = new Set();
  const abort = (index) => aborted.add(index) && channels[index].abort();
  const acts = {
    cut: net.cut,
    stall: () => net.stall(1500),
    freeze() {
      net.stall();
      // Without keep-alive, a side that is not closing waits for as long as its transport does.
      if (!keepAlive) setTimeout(net.cut, 1_000_000);
    },
    'abort client': () => abort(0),
    'abort server': () => abort(1),
  };
  for (const { kind, at } of mishaps) setTimeout(acts[kind], at);
  const began = performance.now();
  const logs = await settle(
    Promise.all([
      play(channels[0], plan.sides[0], { mustClose: plan.serverEchoes || !plan.sides[1].closes }),
      play(channels[1], plan.sides[1], { echoes: plan.serverEchoes }),
    ]),
  );
  const duration = performance.now() - began;

  for (const [index, own] of logs.entries()) {
    const peer = logs[1 - index];
    expect(peer.received, 'in order').toEqual(own.sent.slice(0, peer.received.length));
    if (peer.end === 'closed') expect(peer.received, 'a clean end').toEqual(own.resolved);
    if (own.closed === 'ok' && !aborted.has(1 - index)) {
      expect(peer.received, 'a clean close').toEqual(own.resolved);
    }
    if (mishaps.length > 0) continue;
    expect([own.end, own.closed]).toEqual(['closed', 'ok']);
    if (plan.sides[index].allowHalfOpen || (index === 1 && plan.serverEchoes)) {
      expect(own.resolved, 'every send gets through').toEqual(own.sent);
    }
  }
  await vi.runAllTimersAsync();
  return duration;
}

const cases = KINDS.flatMap((kind) => [false, true].map((flowControl) => [kind, flowControl]));

test.each(cases)(
  'no schedule loses a message or hangs: %s, flowControl %s',
  (kind, flowControl) => {
    useVirtualTime();
    const property = fc.asyncProperty(schedule, async (plan) => {
      const duration = await run(kind, flowControl, plan, []);
      const mishaps = plan.mishaps.map(({ kind, at }) => ({ kind, at: Math.floor(at * duration) }));
      await run(kind, flowControl, plan, mishaps);
    });
    const seed = 2 * KINDS.indexOf(kind) + Number(flowControl);
    return fc.assert(property, { seed, numRuns: Number(process.env.MODEL_RUNS ?? 15) });
  },
);
