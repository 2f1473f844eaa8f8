export type Range = readonly [low: number, high: number];

export interface Axis {
  ticks: number[];
  /** Where a value lies: from 0 to 1 if it is in view. */
  place(value: number): number;
}

/** Narrows both axes by `factor` around a point, or around their middles. */
export interface Zoom {
  factor: number;
  centre: number | undefined;
}

const MARGIN = 0.08;
const TICKS = 6;

/** The range of some values, with a margin of at least `least`, narrowed as far as `zoom` says. */
function rangeOf(values: readonly number[], least: number, zoom: Zoom): Range {
  const [smallest, largest] = [Math.min(...values), Math.max(...values)];
  const margin = Math.max(least, MARGIN * (largest - smallest));
  const [low, high] = [smallest - margin, largest + margin];
  const half = (high - low) / zoom.factor / 2;
  const middle = Math.min(Math.max(zoom.centre ?? (low + high) / 2, low + half), high - half);
  return [middle - half, middle + half];
}

/** Multiples of 1, 2 or 5 times a power of ten. */
function evenTicks([low, high]: Range): number[] {
  const rough = (high - low) / TICKS;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(1, power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10));
  const first = Math.ceil(Math.max(0, low) / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step);
}

export function securityAxis(bits: readonly number[], zoom: Zoom): Axis {
  const [low, high] = rangeOf(bits, 4, zoom);
  return { ticks: evenTicks([low, high]), place: (value) => (value - low) / (high - low) };
}

const WIDE_TICKS = [0.5, 1, 2, 3, 5, 10, 20, 30, 50].map((kilobytes) => kilobytes * 1000);

/** Logarithmic, since the largest scheme sends nearly thirty times what the smallest does. */
export function bandwidthAxis(bytes: readonly number[], { factor, centre }: Zoom): Axis {
  const zoom = { factor, centre: centre && Math.log(centre) };
  const [low, high] = rangeOf(bytes.map(Math.log), 0.05, zoom);
  const [least, most] = [Math.exp(low), Math.exp(high)];
  const isWide = most > 5 * least;
  return {
    ticks: isWide
      ? WIDE_TICKS.filter((tick) => tick >= least && tick <= most)
      : evenTicks([least, most]),
    place: (value) => (Math.log(value) - low) / (high - low),
  };
}
