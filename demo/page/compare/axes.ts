export interface Axis {
  ticks: number[];
  /** Where a value lies, from 0 to 1. */
  place(value: number): number;
}

const BITS_PER_TICK = 50;
const BYTE_TICKS = [1, 1.5, 2, 3, 4, 6, 10, 15, 20, 30, 50].map((kilobytes) => kilobytes * 1000);
const MARGIN_BITS = 12;
const MARGIN_RATIO = 1.25;

export function securityAxis(bits: readonly number[]): Axis {
  // The least range keeps the axis steady while the first points arrive.
  const low = Math.min(100, ...bits) - MARGIN_BITS;
  const high = Math.max(250, ...bits) + MARGIN_BITS;
  const length = Math.floor(high / BITS_PER_TICK) + 1;
  return {
    ticks: Array.from({ length }, (_, step) => step * BITS_PER_TICK).filter((tick) => tick >= low),
    place: (value) => (value - low) / (high - low),
  };
}

/** Logarithmic, since the largest scheme sends nearly thirty times what the smallest does. */
export function bandwidthAxis(bytes: readonly number[]): Axis {
  const low = Math.min(...bytes) / MARGIN_RATIO;
  const high = Math.max(...bytes) * MARGIN_RATIO;
  return {
    ticks: BYTE_TICKS.filter((tick) => tick >= low && tick <= high),
    place: (value) => Math.log(value / low) / Math.log(high / low),
  };
}
