// Writes the edits that src/backends/module-edits.ts reads.
import { existsSync, readFileSync } from 'node:fs';
import { relaxedForm } from '../../src/backends/module-edits.js';

/** A shorter match costs more as an edit than as bytes that gzip has seen before. */
const SHORTEST_MATCH = 24;
/** One that carries on from the last needs no jump, and so costs less. */
const SHORTEST_MATCH_IN_STEP = 8;
const MOST_FRESH = 0xff;
const MOST_KEPT = 0xffff;
const LONGEST_JUMP = 0x7fff;

interface Match {
  readonly from: number;
  readonly length: number;
}

/** Gives a function that finds the best place in `source` for the bytes of `target` at `to`. */
function matcher(source: Buffer, target: Buffer): (to: number, expected: number) => Match {
  const matchAt = (from: number, to: number): Match => {
    const most = Math.min(MOST_KEPT, source.length - from, target.length - to);
    let length = 0;
    while (length < most && source[from + length] === target[to + length]) length++;
    return { from, length };
  };
  return (to, expected) => {
    let best = matchAt(expected, to);
    if (best.length >= SHORTEST_MATCH_IN_STEP) return best;
    best = { from: expected, length: 0 };
    if (to + SHORTEST_MATCH > target.length) return best;
    const wanted = target.subarray(to, to + SHORTEST_MATCH);
    let from = source.indexOf(wanted, Math.max(0, expected - LONGEST_JUMP));
    for (; from >= 0 && from <= expected + LONGEST_JUMP; from = source.indexOf(wanted, from + 1)) {
      const match = matchAt(from, to);
      if (match.length > best.length) best = match;
    }
    return best;
  };
}

function editsBetween(source: Buffer, target: Buffer): Buffer {
  const find = matcher(source, target);
  const edits: Buffer[] = [];
  let kept = find(0, 0);
  for (let to = 0; to < target.length; ) {
    to += kept.length;
    const from = kept.from + kept.length;
    let [fresh, next] = [0, find(to, from)];
    while (!next.length && fresh < MOST_FRESH && to + fresh < target.length) {
      fresh++;
      next = find(to + fresh, from + fresh);
    }
    const counts = Buffer.alloc(5);
    counts.writeUInt16BE(kept.length, 0);
    counts.writeInt16BE(next.from - from - fresh, 2);
    counts.writeUInt8(fresh, 4);
    edits.push(counts, target.subarray(to, to + fresh));
    to += fresh;
    kept = next;
  }
  return Buffer.concat(edits);
}

/** `strict`, with a nameless last section that holds the edits which turn it into `relaxed`. */
export function withEdits(strict: Buffer, relaxed: Buffer): Buffer {
  const edits = editsBetween(strict, relaxed);
  const length = 1 + edits.length + 2;
  const head = Buffer.of(0, 0x80 | (length & 0x7f), length >> 7, 0);
  const start = Buffer.alloc(2);
  start.writeUInt16BE(strict.length + head.length);
  const both = Buffer.concat([strict, head, edits, start]);
  if (length >= 1 << 14 || !relaxed.equals(relaxedForm(both))) {
    throw new Error('The relaxed module differs too much from the strict one to be made of it.');
  }
  return both;
}

/** A module of wasm/ as a script embeds it. */
export function embeddedBytes(path: string): Buffer {
  const bytes = readFileSync(path);
  if (!path.endsWith('.simd.wasm')) return bytes;
  const relaxed = path.replace(/simd\.wasm$/, 'relaxed.wasm');
  return withEdits(bytes, existsSync(relaxed) ? readFileSync(relaxed) : bytes);
}
