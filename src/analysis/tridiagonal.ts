import { addAt } from './numeric.js';

/** A symmetric matrix that is zero beyond the entries next to its diagonal. */
export interface Tridiagonal {
  readonly diagonal: Float64Array;
  /** Entry i is the square of the one that joins rows i - 1 and i. */
  readonly squaredLinks: Float64Array;
}

/** Below this a row is taken as reduced already: reflecting its rounding errors could underflow. */
const NEGLIGIBLE = 1e-24;

/** Householder's reduction, which keeps the eigenvalues. Only the lower triangle is read. */
export function tridiagonalize(size: number, entry: (i: number, j: number) => number): Tridiagonal {
  const rows = Array.from({ length: size }, (_, i) => {
    const row = new Float64Array(i + 1);
    for (let j = 0; j <= i; j++) row[j] = entry(i, j);
    return row;
  });
  const diagonal = new Float64Array(size);
  const squaredLinks = new Float64Array(size);
  const image = new Float64Array(size);
  for (let last = size - 1; last >= 0; last--) {
    const normal = rows[last] as Float64Array;
    const squaredLength = dot(normal, normal, last);
    diagonal[last] = normal[last] as number;
    squaredLinks[last] = squaredLength;
    if (squaredLength < NEGLIGIBLE) continue;

    const length = Math.sqrt(squaredLength);
    addAt(normal, last - 1, (normal[last - 1] as number) < 0 ? -length : length);
    const scale = 2 / dot(normal, normal, last);
    for (let i = 0; i < last; i++) {
      const row = rows[i] as Float64Array;
      const weight = scale * (normal[i] as number);
      image[i] = scale * dot(row, normal, i + 1);
      for (let j = 0; j < i; j++) addAt(image, j, weight * (row[j] as number));
    }
    const overlap = (scale / 2) * dot(image, normal, last);
    for (let i = 0; i < last; i++) addAt(image, i, -overlap * (normal[i] as number));
    for (let i = 0; i < last; i++) {
      const row = rows[i] as Float64Array;
      const u = normal[i] as number;
      const p = image[i] as number;
      for (let j = 0; j <= i; j++) {
        addAt(row, j, -u * (image[j] as number) - p * (normal[j] as number));
      }
    }
  }
  return { diagonal, squaredLinks };
}

function dot(a: Float64Array, b: Float64Array, length: number): number {
  let sum = 0;
  for (let i = 0; i < length; i++) sum += (a[i] as number) * (b[i] as number);
  return sum;
}

/** Σ ln(1 - x²λ²) over the eigenvalues λ, or `-Infinity` once some |xλ| reaches 1. */
export function logDeterminant({ diagonal, squaredLinks }: Tridiagonal, x: number): number {
  // The pivots of I - xT and I + xT. All are positive exactly when both matrices are definite.
  let minus = 1;
  let plus = 1;
  let product = 1;
  for (let i = 0; i < diagonal.length; i++) {
    const centre = x * (diagonal[i] as number);
    const link = x * x * (squaredLinks[i] as number);
    minus = 1 - centre - link / minus;
    plus = 1 + centre - link / plus;
    if (minus <= 0 || plus <= 0) return -Infinity;
    product *= minus * plus;
  }
  return Math.log(product);
}
