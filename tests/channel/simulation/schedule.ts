// Seeded programs for both ends of a channel, and the link between them.
import { KINDS } from '../network.js';

/** Mulberry32: every 32-bit seed gives a usable stream. */
function seeded(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), 1 | state);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), 61 | mixed);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

export const LONGEST_MESSAGE = 140_000;

/**
 * A gentle schedule stays within every timeout and limit, never aborts and always reads on, so it
 * must end cleanly. A rough one may end in any way, but must never hide a loss.
 */
export function scheduleOf(seed) {
  const random = seeded(seed);
  const pick = (...choices) => choices[Math.floor(random() * choices.length)];
  const some = (most, make) => Array.from({ length: Math.floor(random() * (most + 1)) }, make);
  const isGentle = random() < 0.4;
  const orRough = (gentle, ...rough) => (isGentle ? gentle : pick(gentle, gentle, ...rough));
  const delay = () => orRough(pick(0, 0, 0, 1, 30, 300, 2500), 0, pick(1, 300, 8000, 15_000));
  const isFlood = random() < 0.02;
  const isHeavy = random() < 0.15;
  const message = () => ({
    size: isHeavy ? pick(40, 5000, 65_518, 65_519, LONGEST_MESSAGE) : pick(20, 40, 300, 4000),
    offset: Math.floor(random() * 1000),
    isText: random() < 0.2,
  });
  const bulk = () => ({ ...message(), size: 65_000, isText: false, delay: 0, isAwaited: true });

  const side = (isServer) => ({
    options: {
      allowHalfOpen: random() < 0.2,
      flowControl: orRough(true, true, false),
      maxBufferedBytes: pick(undefined, undefined, 1, 100_000),
      maxMessageBytes: orRough(undefined, undefined, undefined, pick(100, 70_000)),
      keepAlive: pick(undefined, undefined, 1000, 5000),
    },
    sends:
      isFlood && !isServer
        ? Array.from({ length: 24 }, bulk)
        : some(4, () => ({ ...message(), delay: delay(), isAwaited: random() < 0.6 })),
    ending: {
      delay: delay(),
      call: pick('close', 'close', 'drain', 'read', orRough('read', 'abort')),
    },
    firstReadDelay: delay(),
    // Two loops that both wait to send their replies can hold each other back for ever.
    handlers: [0, 1, 2].map(() => ({
      delay: delay(),
      reply: (isServer || !isGentle) && random() < 0.6 ? message() : undefined,
      leaves: pick(undefined, undefined, undefined, 'break', 'throw'),
      afterLeaving: orRough('read on', 'stop', pick('close', 'abort')),
    })),
  });

  const kind = pick(...KINDS);
  const mishap = () => ({
    kind: pick('cut', 'hang up', 'freeze', 'stall'),
    // Most faults hide just behind some call, so a mishap is tied to the count of calls.
    afterCalls: Math.floor(random() * 14),
    delay: pick(0, 1, 20, 250),
    length: pick(3000, 30_000),
  });
  const gentleStall = () => ({ ...mishap(), kind: 'stall', length: 900 });
  const pieceBytes = isHeavy || isFlood ? pick(8000, 70_000) : pick(30, 1400, 70_000);
  return {
    isGentle,
    kind,
    shape: {
      // A port has no rate of its own.
      bytesPerMs: kind === 'port' || isFlood ? pick(1000, 100_000) : pick(12, 200, 100_000),
      kernelBytes: pick(1000, 100_000),
      latency: pick(0, 5, 200),
      split: () => {
        const bytes = pick(1, 2, pieceBytes, pieceBytes, 100 * pieceBytes);
        return isFlood ? 70_000 : Math.min(bytes, 8000);
      },
    },
    sides: [side(false), side(true)],
    mishaps: isGentle ? some(1, gentleStall) : some(2, mishap),
  };
}
