import { KemError } from '../base/errors.js';

/**
 * One call to `getRandomValues` costs as much as a third of a key generation, whatever its length,
 * so calls that follow each other closely share one draw. Bytes are zeroed as they leave, and are
 * never used once they are older than `MAX_AGE_MS` or their source has been replaced. An idle
 * process, or one restored from a snapshot, therefore holds no future secret.
 */
const POOL_BYTES = 4096;
const MAX_AGE_MS = 5;

let pool: Uint8Array<ArrayBuffer> | undefined;
let used = POOL_BYTES;
let drawnAt = 0;
let drawnFrom: unknown;

/** Whether an aligned run of 16 bytes is zero, as happens by chance once in 2^120 pools. */
function hasGap({ buffer }: Uint8Array): boolean {
  const words = new BigUint64Array(buffer);
  return words.includes(0n) && words.some((word, index) => word === 0n && words[index ^ 1] === 0n);
}

function unavailable(problem: string, cause?: unknown): KemError {
  return new KemError(
    'ERR_RANDOM_UNAVAILABLE',
    `No secure random source: crypto.getRandomValues ${problem}. Use a runtime with Web Crypto, or a polyfill that draws from the system.`,
    { cause },
  );
}

function draw(target: Uint8Array<ArrayBuffer>): void {
  try {
    globalThis.crypto.getRandomValues(target.fill(0));
  } catch (cause) {
    throw unavailable('is missing or failed', cause);
  }
  if (target.length !== POOL_BYTES || hasGap(target))
    throw unavailable('did not fill its argument');
}

/** Fills `target`, of at most `POOL_BYTES`, from the platform's secure random source. */
export function fillRandom(target: Uint8Array): void {
  const now = Date.now();
  const source = globalThis.crypto?.getRandomValues;
  const isFresh = source === drawnFrom && now >= drawnAt && now - drawnAt <= MAX_AGE_MS;
  if (!pool || !isFresh || used + target.length > POOL_BYTES) {
    // Taken away while the source runs, so that neither a failure nor a nested call can use it.
    const drawn = pool ?? new Uint8Array(POOL_BYTES);
    pool = undefined;
    draw(drawn);
    [pool, used, drawnAt, drawnFrom] = [drawn, 0, now, source];
  }
  const bytes = pool;
  const start = used;
  used += target.length;
  for (let index = 0; index < target.length; index++) {
    target[index] = bytes[start + index] as number;
    bytes[start + index] = 0;
  }
}
