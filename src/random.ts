import { KemError } from './errors.js';

/**
 * One call to `getRandomValues` costs as much as a third of a key generation, whatever its length,
 * so calls that follow each other closely share one draw. Bytes are zeroed as they leave, and are
 * never used once they are older than `MAX_AGE_MS`. An idle process, or one restored from a
 * snapshot, therefore holds no future secret.
 */
const POOL_BYTES = 4096;
const MAX_AGE_MS = 5;

let pool: Uint8Array<ArrayBuffer> | undefined;
let used = POOL_BYTES;
let drawnAt = 0;

function draw(target: Uint8Array<ArrayBuffer>): void {
  try {
    globalThis.crypto.getRandomValues(target);
  } catch (cause) {
    throw new KemError(
      'ERR_RANDOM_UNAVAILABLE',
      'No secure random source: crypto.getRandomValues is missing or failed. Use a runtime with Web Crypto, or install a polyfill for it that draws from the operating system.',
      { cause },
    );
  }
}

/** Fills `target`, of at most `POOL_BYTES`, from the platform's secure random source. */
export function fillRandom(target: Uint8Array): void {
  pool ??= new Uint8Array(POOL_BYTES);
  const now = Date.now();
  if (used + target.length > POOL_BYTES || now < drawnAt || now - drawnAt > MAX_AGE_MS) {
    draw(pool);
    used = 0;
    drawnAt = now;
  }
  const source = pool;
  const start = used;
  for (let index = 0; index < target.length; index++) {
    target[index] = source[start + index] as number;
    source[start + index] = 0;
  }
  used += target.length;
}
