// A key bit is spread over r coefficients, n / r apart. A ring product adds n / r independent terms
// to their sum, each the coefficient sum of a product a·b in Z[X]/(X^r + 1). For a fixed b that is
// Σ c_i·a_i, where c_i is a leading part of b's coefficients minus the rest. Only the sizes of the
// c_i matter, so the many b fall into few classes (Plantard, Sipasseuth, Susilo and Zucca).
import { binomialLaw, centredLaw, collectLaw, type Law, sumLaw } from './law.js';
import { addAt } from './numeric.js';

export interface MultiplierClass {
  /** The |c_i|, largest first. */
  readonly sizes: readonly number[];
  chance: number;
}

/** The classes of all (2·eta + 1)^r vectors b. */
export function multiplierClasses(r: number, eta: number): MultiplierClass[] {
  const { mass } = binomialLaw(eta);
  const classes = new Map<number, MultiplierClass>();
  const leadingSums = new Int32Array(r);
  const sizes = new Int32Array(r);

  function record(total: number, chance: number): void {
    for (let i = 0; i < r; i++) {
      const size = Math.abs(2 * (leadingSums[i] as number) - total);
      let slot = i;
      for (; slot > 0 && (sizes[slot - 1] as number) < size; slot--) {
        sizes[slot] = sizes[slot - 1] as number;
      }
      sizes[slot] = size;
    }
    let key = 0;
    for (let i = 0; i < r; i++) key = key * (r * eta + 1) + (sizes[i] as number);
    const known = classes.get(key);
    if (known) known.chance += chance;
    else classes.set(key, { sizes: Array.from(sizes), chance });
  }

  /** `ties` counts the coefficients so far whose size is `peak`. */
  function extend(position: number, peak: number, ties: number, chance: number): void {
    const total = leadingSums[position - 1] as number;
    if (position === r) {
      record(total, (chance * r) / ties);
      return;
    }
    for (let x = -peak; x <= peak; x++) {
      leadingSums[position] = total + x;
      const tied = Math.abs(x) === peak ? 1 : 0;
      extend(position + 1, peak, ties + tied, chance * (mass[eta + x] as number));
    }
  }

  // Multiplying b by ±X keeps its class, so one that starts at its peak stands for 2r / ties others.
  for (let peak = 0; peak <= eta; peak++) {
    leadingSums[0] = peak;
    extend(1, peak, 1, (mass[eta + peak] as number) * (peak > 0 ? 2 : 1));
  }
  return [...classes.values()];
}

/** The masses of Σ c_i·a_i over i >= position. Classes that share a size share its convolution. */
function partialSum(classes: readonly MultiplierClass[], position: number, a: Law): Float64Array {
  const first = classes[0] as MultiplierClass;
  if (position === first.sizes.length) return new Float64Array(1).fill(first.chance);
  const bySize = new Map<number, MultiplierClass[]>();
  for (const member of classes) {
    const size = member.sizes[position] as number;
    const group = bySize.get(size);
    if (group) group.push(member);
    else bySize.set(size, [member]);
  }
  const parts = [...bySize].map(([size, group]) => {
    const rest = partialSum(group, position + 1, a);
    return { size, rest, reach: (rest.length - 1) / 2 - size * a.min };
  });
  const reach = Math.max(...parts.map((part) => part.reach));
  const mass = new Float64Array(2 * reach + 1);
  for (const { size, rest } of parts) addUpperHalf(mass, rest, size, a.mass);
  // Every law here is symmetric, so the lower half of `rest` adds the mirror image.
  for (let x = 0; x <= reach; x++) {
    addAt(mass, reach + x, mass[reach - x] as number);
    mass[reach - x] = mass[reach + x] as number;
  }
  return mass;
}

/** Adds the masses of x + size·a for the x >= 0 of `rest`, counting x = 0 by half. All are centred. */
function addUpperHalf(mass: Float64Array, rest: Float64Array, size: number, a: Float64Array): void {
  const centre = rest.length >> 1;
  const lowest = (mass.length >> 1) - size * (a.length >> 1);
  for (let x = 0; x <= centre; x++) {
    const chance = (rest[centre + x] as number) * (x === 0 ? 0.5 : 1);
    if (chance === 0) continue;
    for (let i = 0; i < a.length; i++)
      addAt(mass, lowest + x + size * i, chance * (a[i] as number));
  }
}

/** The law of Σ c_i·a_i, with each a_i binomial, plus any symmetric rounding error. */
export function blockProductLaw(
  classes: readonly MultiplierClass[],
  eta: number,
  rounding?: Law,
): Law {
  const a = binomialLaw(eta);
  return centredLaw(partialSum(classes, 0, rounding ? sumLaw(a, rounding) : a));
}

/** The law of Σ c_i². */
export function squaredNormLaw(classes: readonly MultiplierClass[]): Law {
  const norm = ({ sizes }: MultiplierClass): number => sizes.reduce((sum, c) => sum + c * c, 0);
  const reach = classes.reduce((most, member) => Math.max(most, norm(member)), 0);
  return collectLaw(reach, (add) => {
    for (const member of classes) add(norm(member), member.chance);
  });
}
