// Bytes as digits of five or six bits, highest bit first. No branch or index depends on a value.
import type { Scratch } from './scratch.js';

/** All ones if low <= value <= high, else zero. All three lie in 0..255. */
export function within(value: number, low: number, high: number): number {
  return ((low - 1 - value) & (value - high - 1)) >> 8;
}

/** Fills the last digit with zero bits. */
export function toDigits(bytes: Uint8Array, bits: number, scratch: Scratch): Uint8Array {
  const digits = scratch.allocate(Math.ceil((8 * bytes.length) / bits));
  for (let i = 0; i < digits.length; i++) {
    const first = (bits * i) >> 3;
    const pair = ((bytes[first] as number) << 8) | (bytes[first + 1] ?? 0);
    digits[i] = (pair >> (16 - bits - ((bits * i) & 7))) & ((1 << bits) - 1);
  }
  return digits;
}

/** Gives `undefined` for what `toDigits` cannot have made: a digit too large, or wrong filler. */
export function fromDigits(
  digits: Uint8Array,
  bits: number,
  scratch: Scratch,
): Uint8Array | undefined {
  const bytes = scratch.allocate((bits * digits.length) >> 3);
  let excess = 0;
  let pending = 0;
  let pendingBits = 0;
  for (let i = 0, written = 0; i < digits.length; i++) {
    const digit = digits[i] as number;
    excess |= digit >> bits;
    pending = (pending << bits) | digit;
    pendingBits += bits;
    if (pendingBits >= 8) {
      pendingBits -= 8;
      bytes[written++] = pending >> pendingBits;
      pending &= (1 << pendingBits) - 1;
    }
  }
  return (excess | pending) === 0 && pendingBits < bits ? bytes : undefined;
}
