/** ln Σ exp(term), with no overflow or underflow. */
export function logSumExp(terms: readonly number[]): number {
  const largest = terms.reduce((a, b) => Math.max(a, b), -Infinity);
  if (!Number.isFinite(largest)) return largest;
  return largest + Math.log(terms.reduce((sum, term) => sum + Math.exp(term - largest), 0));
}

/** log2 Σ 2^term. */
export function log2Sum(terms: readonly number[]): number {
  return logSumExp(terms.map((term) => term * Math.LN2)) / Math.LN2;
}

/** ln erfc(x) for x >= 0, accurate far beyond where erfc itself underflows. */
export function logErfc(x: number): number {
  const logScale = -x * x - Math.log(Math.PI) / 2;
  if (x < 2) {
    // The series for erf whose terms are all positive: Abramowitz and Stegun, 7.1.6.
    let sum = 0;
    for (let k = 0, term = 2 * x; k < 40; k++, term *= (2 * x * x) / (2 * k + 1)) sum += term;
    return Math.log1p(-sum * Math.exp(logScale));
  }
  // Laplace's continued fraction: Abramowitz and Stegun, 7.1.14.
  let denominator = x;
  for (let k = 80; k > 0; k--) denominator = x + k / 2 / denominator;
  return logScale - Math.log(denominator);
}

/** The first index below `count` that passes, or else `count`. All after one that passes must pass. */
export function firstPassing(count: number, passes: (index: number) => boolean): number {
  let low = 0;
  let high = count;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Where on 1..last a function is least, if it falls, then rises, and may end in `Infinity`. */
export function valleyBottom(f: (step: number) => number, last: number): number {
  return 1 + firstPassing(last - 1, (index) => !(f(index + 2) < f(index + 1)));
}

export function valleyMinimum(f: (step: number) => number, last: number): number {
  return f(valleyBottom(f, last));
}

export function memoized<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as Value;
  };
}

/** The discrete Fourier transform, in place, of a length that is a power of two. */
export function fourierTransform(real: Float64Array, imaginary: Float64Array): void {
  const size = real.length;
  for (let i = 1, reversed = 0; i < size; i++) {
    let bit = size >> 1;
    for (; reversed & bit; bit >>= 1) reversed ^= bit;
    reversed ^= bit;
    if (i < reversed) {
      swap(real, i, reversed);
      swap(imaginary, i, reversed);
    }
  }
  const cosines = new Float64Array(size / 2);
  const sines = new Float64Array(size / 2);
  for (let half = 1; half < size; half *= 2) {
    for (let k = 0; k < half; k++) {
      cosines[k] = Math.cos((Math.PI * k) / half);
      sines[k] = -Math.sin((Math.PI * k) / half);
    }
    for (let start = 0; start < size; start += 2 * half) {
      for (let k = 0, a = start, b = start + half; k < half; k++, a++, b++) {
        const cos = cosines[k] as number;
        const sin = sines[k] as number;
        const re = (real[b] as number) * cos - (imaginary[b] as number) * sin;
        const im = (real[b] as number) * sin + (imaginary[b] as number) * cos;
        real[b] = (real[a] as number) - re;
        imaginary[b] = (imaginary[a] as number) - im;
        addAt(real, a, re);
        addAt(imaginary, a, im);
      }
    }
  }
}

function swap(values: Float64Array, i: number, j: number): void {
  const kept = values[i] as number;
  values[i] = values[j] as number;
  values[j] = kept;
}

export function addAt(values: Float64Array, index: number, amount: number): void {
  values[index] = (values[index] as number) + amount;
}

/** x mod modulus, never negative. */
export function mod(x: number, modulus: number): number {
  return ((x % modulus) + modulus) % modulus;
}

/** The bits that hold one of `levels` values. */
export function bitWidth(levels: number): number {
  return 32 - Math.clz32(levels - 1);
}

/** The integers from `least` to `most`. */
export function range(least: number, most: number): number[] {
  return Array.from({ length: most - least + 1 }, (_, index) => least + index);
}
