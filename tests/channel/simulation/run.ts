// Plays a schedule through the public interface, and checks what the channel promises.
import { createHash } from 'node:crypto';
import { now, pendingTimers, resetClock, runClock, sleep } from '../clock.js';
import { network, promptKem } from '../network.js';
import { LONGEST_MESSAGE, scheduleOf } from './schedule.js';

const BYTES = createHash('shake128', { outputLength: LONGEST_MESSAGE + 1000 }).digest();
const TEXT = BYTES.toString('base64');
const KIB = 1024;
/** A side that waits for its peer to close gives up after this, and closes first. */
const PATIENCE_MS = 20_000;
const CLOSE_TIMEOUT_MS = 10_000;
/** One more check of the timer, and a round trip for the news of the last progress. */
const CLOSE_SLACK_MS = 2500 + 1000;
const LONG_RECORD_MS = 20_000;

function contentOf({ size, offset, isText }) {
  return isText ? TEXT.slice(offset, offset + size) : BYTES.subarray(offset, offset + size);
}

/** The program at one end, and all that it has seen. */
class Side {
  /** The messages that `send` did not refuse on the spot. */
  sent = [];
  /** Their number, without one that may yet be refused. */
  accepted = 0;
  received = 0;
  /** How many messages a loop has come back after, with their replies sent. */
  handled = 0;
  hasLostReply = false;
  /** The bytes of sends that have resolved, and the documented cost of the messages taken. */
  written = 0;
  taken = 0;
  called = new Set();
  /** How a loop ended, and how `close` or `drain` did: 'clean', or an error code. */
  loopEnd;
  closeEnd;

  constructor(world, channel, plan, wire) {
    Object.assign(this, { world, channel, plan, wire });
  }

  async send(message) {
    this.world.noteCall();
    const entry = { ...message };
    this.sent.push(entry);
    const sending = this.channel.send(contentOf(message));
    const refusal = await Promise.race([sending, undefined]).catch((error) => error);
    if (refusal) this.sent.splice(this.sent.indexOf(entry), 1);
    else this.accepted++;
    if (await sending.catch((error) => error)) return false;
    this.written += message.size;
    return true;
  }

  async call(name) {
    this.world.noteCall();
    this.called.add(name);
    if (name === 'abort') return this.channel.abort();
    const began = now();
    const end = await this.channel[name]().then(
      () => 'clean',
      ({ code }) => code,
    );
    this.closeEnd = end;
    const carried = this.world.net.wires.map((wire) => wire.lastCarried);
    this.world.checkWait(name, Math.max(began, ...carried), CLOSE_TIMEOUT_MS, CLOSE_SLACK_MS);
    if (end === 'clean') this.checkPeerWasDone(`${name} resolved`);
  }

  /** A peer that nobody told to close must have handled and answered every message. */
  checkPeerWasDone(result) {
    const { peer, world } = this;
    if (peer.called.has('close') || this.called.has('drain')) return;
    world.check(!peer.plan.options.allowHalfOpen, 'cut off', `${result}, by a half-open peer`);
    const isDone = peer.handled === this.accepted && !peer.hasLostReply;
    world.check(isDone, 'cut off', `${result}, after ${peer.handled} of ${this.accepted}`);
  }

  take(message) {
    const sent = this.peer.sent[this.received++];
    const isSame = sent?.isText
      ? message === contentOf(sent)
      : sent && contentOf(sent).equals(message);
    this.world.check(isSame, 'wrong message', `number ${this.received}`);
    this.taken += message.length + 256;
    return sent;
  }

  async answer(request, { delay, reply }) {
    if (delay) await sleep(delay);
    if (!reply || request?.isReply || reply.size > this.plan.options.maxMessageBytes) return;
    if (!(await this.send({ ...reply, isReply: true }))) this.hasLostReply = true;
  }

  /** Runs one loop. If that is left early, gives the message in hand and its handler. */
  async loop() {
    let inHand;
    try {
      this.handled = this.received;
      for await (const message of this.channel) {
        this.world.noteCall();
        const request = this.take(message);
        const handler = this.plan.handlers[this.received % this.plan.handlers.length];
        if (handler.leaves) inHand = { request, handler };
        if (handler.leaves === 'break') break;
        if (handler.leaves === 'throw') throw new Error('The handler failed');
        await this.answer(request, handler);
        this.handled = this.received;
        this.world.lastCall = now();
      }
      if (inHand) return inHand;
      this.loopEnd = 'clean';
      this.checkPeerWasDone('a loop ended');
    } catch (error) {
      if (!inHand) this.loopEnd = error.code;
    }
    return inHand;
  }

  async read() {
    if (this.plan.firstReadDelay) await sleep(this.plan.firstReadDelay);
    for (let inHand = await this.loop(); inHand; inHand = await this.loop()) {
      const { afterLeaving } = inHand.handler;
      await this.answer(inHand.request, inHand.handler);
      if (afterLeaving === 'stop') return;
      if (afterLeaving !== 'read on') return this.call(afterLeaving);
      this.world.noteCall();
    }
  }

  async play() {
    const reading = this.read();
    const { keepAlive } = this.plan.options;
    // This is how `toStreams` learns of the end without causing it.
    const over = this.channel[Symbol.for('lattice-kem.channel.attachStream')](() => false);
    const checkSilence = () =>
      this.world.checkWait('keepAlive', this.peer.wire.lastArrival, 3 * keepAlive, keepAlive + 10);
    if (keepAlive) over.then(checkSilence, checkSilence);
    for (const message of this.plan.sends) {
      if (message.delay) await sleep(message.delay);
      const sending = this.send(message);
      // A send waits for as long as the peer does not read, so a program has a limit of its own.
      if (message.isAwaited && !(await this.world.patiently(sending))) break;
    }
    const { delay, call } = this.plan.ending;
    if (delay) await sleep(delay);
    if (call === 'read') await this.world.patiently(reading);
    const ending = this.call(call === 'read' ? 'close' : call);
    // A half-open side has to close by itself, even when it drains.
    if (call === 'drain' && this.plan.options.allowHalfOpen) {
      await reading.then(() => this.call('close'));
    }
    await Promise.all([ending, reading]);
  }

  /** Takes what was left unread, and notes how the messages then end. */
  async sweep() {
    try {
      for await (const message of this.channel) this.take(message);
      this.loopEnd ??= 'clean';
    } catch ({ code }) {
      this.loopEnd ??= code;
    }
  }
}

class World {
  faults = [];
  lastCall = 0;
  #calls = 0;

  constructor(schedule, net) {
    Object.assign(this, { schedule, net });
  }

  check(isTrue, kind, detail) {
    if (!isTrue) this.faults.push(`${kind}: ${detail}`);
  }

  patiently(promise) {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, PATIENCE_MS, false);
      promise.then(() => resolve(clearTimeout(timer) || true));
    });
  }

  noteCall() {
    this.lastCall = now();
    const { net } = this;
    const due = this.schedule.mishaps.filter(({ afterCalls }) => afterCalls === this.#calls);
    this.#calls++;
    for (const { kind, delay, length } of due) {
      const stall = () => net.stall(length) ?? setTimeout(() => this.noteCall(), length);
      const acts = { cut: net.cut, 'hang up': () => net.cut(1000), freeze: net.stall, stall };
      setTimeout(acts[kind], delay);
    }
  }

  /** Checks that a wait ended in time, counting from `since` or from a program's last call. */
  checkWait(what, since, limit, slack) {
    const progress = Math.max(since, this.lastCall);
    const sentLong = this.sides.some(({ sent }) => sent.some(({ size }) => size > 4096));
    const isHidden = sentLong && ['browser', 'ws'].includes(this.schedule.kind);
    const most = (isHidden ? LONG_RECORD_MS : limit) + slack;
    this.check(now() - progress <= most, 'hang', `${what} waited ${now() - progress} ms`);
  }

  checkMemory() {
    for (const { plan, peer, taken, written, wire } of this.sides) {
      const { flowControl, maxBufferedBytes = Infinity } = plan.options;
      const longest = Math.max(0, ...peer.sent.map(({ size }) => size));
      const held = peer.wire.carried - taken;
      const bound = flowControl ? maxBufferedBytes + longest + 128 * KIB : Infinity;
      this.check(held <= bound, 'memory', `a receiver holds ${held} bytes`);
      const unsent = written - wire.carried - wire.kernelBytes;
      const isBounded = unsent <= KIB * KIB + 64 * KIB || this.schedule.kind === 'port';
      this.check(isBounded, 'memory', `a sender holds ${unsent} bytes`);
    }
  }
}

/** Gives the promises that `library` broke in the schedule of this seed, and how the sides ended. */
export async function simulate(library, seed) {
  resetClock();
  const schedule = scheduleOf(seed);
  const net = network(schedule.kind, schedule.shape);
  const options = schedule.sides.map((side) => ({
    pattern: 'pqNN',
    kem: promptKem,
    ...side.options,
  }));
  const world = new World(schedule, net);
  // Each program starts as soon as its own handshake ends, as a real one does.
  const sides = schedule.sides.map((plan, at) => new Side(world, undefined, plan, net.wires[at]));
  world.sides = sides;
  [sides[0].peer, sides[1].peer] = [sides[1], sides[0]];
  const openings = [
    library.connect(net.client, options[0]),
    library.accept(net.server, options[1]),
  ];
  let running = 2;
  for (const [at, side] of sides.entries()) {
    const play = (channel) => {
      side.channel = channel;
      // The handshake's bytes are no message.
      side.taken = side.peer.wire.carried;
      return side.play();
    };
    openings[at]
      .then(play, ({ code }) => Object.assign(side, { closeEnd: code }))
      .then(() => running--);
  }
  await runClock(() => world.checkMemory() ?? world.faults.length > 0, 1_000_000);
  if (world.faults.length > 0) return { faults: world.faults };
  if (running > 0 || pendingTimers() > 0)
    return { faults: ['hang: a program or a timer never ended'] };

  for (const side of sides) if (side.channel) side.sweep();
  await runClock();
  for (const side of sides) {
    const { peer, loopEnd, closeEnd } = side;
    const count = (from) => `${from.peer.received} of ${from.sent.length} messages arrived`;
    if (loopEnd === 'clean') {
      const isWhole = side.received === peer.sent.length;
      world.check(isWhole, 'loss', `a loop ended cleanly, but ${count(peer)}`);
    }
    // An abort drops what had arrived and was still unread.
    if (closeEnd === 'clean' && !peer.called.has('abort')) {
      const isWhole = peer.received === side.sent.length;
      world.check(isWhole, 'loss', `a close resolved, but ${count(side)}`);
    }
    world.check(loopEnd || !side.channel, 'hang', 'a loop never ended');
    const isClean = loopEnd === 'clean' && closeEnd === 'clean';
    world.check(isClean || !schedule.isGentle, 'needless failure', `${loopEnd}, ${closeEnd}`);
  }
  return { faults: world.faults, ends: sides.map(({ closeEnd }) => closeEnd ?? 'ERR_ABORTED') };
}
