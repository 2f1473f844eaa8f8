// A key bit is spread over r coefficients, n / r apart. A ring product adds n / r independent terms
// to their sum, each the coefficient sum of a product a·b in Z[X]/(X^r + 1). For a fixed b that is
// Σ c_i·a_i, where c_i is a leading part of b's coefficients minus the rest. Only the sizes of the
// c_i matter, so the many b fall into few classes (Plantard, Sipasseuth, Susilo and Zucca).
import { binomialLaw, centredLaw, collectLaw, type Law } from './law.js';
import { addAt } from './numeric.js';

export interface MultiplierClass {
  /** The |c_i|, largest first. */
  readonly sizes: readonly number[];
  chance: number;
}

/** Goes through all (2·eta + 1)^r vectors b. */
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

  function extend(position: number, total: number, chance: number): void {
    // b and -b are in one class, so the first coefficient need not be negative.
    for (let x = position === 0 ? 0 : -eta; x <= eta; x++) {
      const reached = chance * (mass[eta + x] as number) * (position === 0 && x > 0 ? 2 : 1);
      leadingSums[position] = total + x;
      if (position + 1 < r) extend(position + 1, total + x, reached);
      else record(total + x, reached);
    }
  }

  extend(0, 0, 1);
  return [...classes.values()];
}

/** The masses of Σ c_i·a_i over i >= position. Classes that share a size share its convolution. */
function partialSum(classes: readonly MultiplierClass[], position: number, a: Law): Float64Array {
  const bySize = new Map<number, MultiplierClass[]>();
  for (const member of classes) {
    const size = member.sizes[position];
    if (size === undefined) return Float64Array.of(member.chance);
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

/** The law of Σ c_i·a_i, with the a_i binomial. */
export function blockProductLaw(classes: readonly MultiplierClass[], eta: number): Law {
  return centredLaw(partialSum(classes, 0, binomialLaw(eta)));
}

/** The law of Σ c_i². */
export function squaredNormLaw(classes: readonly MultiplierClass[]): Law {
  const norm = ({ sizes }: MultiplierClass): number => sizes.reduce((sum, c) => sum + c * c, 0);
  const reach = classes.reduce((most, member) => Math.max(most, norm(member)), 0);
  return collectLaw(reach, (add) => {
    for (const member of classes) add(norm(member), member.chance);
  });
}
