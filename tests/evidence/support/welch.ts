// The statistics of dudect: Reparaz, Balasch and Verbauwhede, "Dude, is my code constant time?".

/** The shares of the fastest samples that are tested. Cropping removes interrupts and collections. */
const CROPS = [0.1, 0.25, 0.5, 0.75, 0.9, 0.99, 1];

function summarize(values: readonly number[]): { mean: number; varianceOfMean: number } {
  const count = values.length;
  const mean = values.reduce((sum, value) => sum + value, 0) / count;
  const squares = values.reduce((sum, value) => sum + (value - mean) ** 2, 0);
  return { mean, varianceOfMean: squares / (count - 1) / count };
}

export interface Comparison {
  /** Welch's t, without its sign. */
  readonly t: number;
  /** Between the two means, in the samples' unit. */
  readonly difference: number;
}

function welch(a: readonly number[], b: readonly number[]): Comparison {
  const [first, second] = [summarize(a), summarize(b)];
  const difference = first.mean - second.mean;
  const t = Math.abs(difference) / Math.sqrt(first.varianceOfMean + second.varianceOfMean);
  return { t, difference };
}

/** The largest t over all crops. Each crop cuts both classes at the same time. */
export function compareTimes(a: readonly number[], b: readonly number[]): Comparison {
  const sorted = Float64Array.from(a.concat(b)).sort();
  const comparisons = CROPS.map((share) => {
    const limit = sorted[Math.floor(share * (sorted.length - 1))] as number;
    const crop = (times: readonly number[]) => times.filter((time) => time <= limit);
    return welch(crop(a), crop(b));
  });
  // A crop that leaves a class empty has no t. The last one keeps everything.
  return comparisons.reduceRight((worst, next) => (next.t > worst.t ? next : worst));
}
