/** The median of some samples, and the quartiles between which the middle half lies. */
export interface Summary {
  readonly median: number;
  readonly lower: number;
  readonly upper: number;
}

/** Interpolates linearly between the two nearest samples. */
export function quantile(samples: readonly number[], fraction: number): number {
  if (samples.length === 0) throw new RangeError('A quantile needs at least one sample.');
  const sorted = samples.toSorted((a, b) => a - b);
  const position = fraction * (sorted.length - 1);
  const below = sorted[Math.floor(position)] as number;
  const above = sorted[Math.ceil(position)] as number;
  return below + (above - below) * (position % 1);
}

/** Keeps four significant digits, which is more than any run repeats. */
export function summarize(samples: readonly number[]): Summary {
  const at = (fraction: number): number => Number(quantile(samples, fraction).toPrecision(4));
  return { median: at(0.5), lower: at(0.25), upper: at(0.75) };
}

/** Divides round by round, so that whatever slowed a whole round cancels. */
export function ratioByRound(over: readonly number[], under: readonly number[]): Summary {
  if (over.length !== under.length) {
    throw new RangeError(`Expected as many rounds, got ${over.length} and ${under.length}.`);
  }
  return summarize(over.map((value, round) => value / (under[round] as number)));
}

/** Half the distance between the quartiles, as a fraction of the median. */
export function spread({ median, lower, upper }: Summary): number {
  return (upper - lower) / 2 / median;
}
