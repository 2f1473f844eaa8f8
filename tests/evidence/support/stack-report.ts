import { Construction } from '../../../src/families/constructions.js';
import type { Subject } from './subjects.js';

export interface StackUse {
  readonly subject: Subject;
  readonly used: number;
  readonly bound: number;
}

function range(values: readonly number[]): string {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  return least === most ? `${least}` : `${least} to ${most}`;
}

/** Prints how tight each construction's bound is. Spare bytes cost time, as they are wiped too. */
export function reportStackUse(build: string, uses: readonly StackUse[]): void {
  const constructions = new Set(uses.map(({ subject }) => subject.construction));
  const lines = [...constructions].map((construction) => {
    const own = uses.filter(({ subject }) => subject.construction === construction);
    const wiped = range(own.map(({ bound }) => bound));
    const spare = range(own.map(({ bound, used }) => bound - used));
    return `  ${Construction[construction]?.padEnd(16)} wipes ${wiped.padEnd(16)} spare ${spare}`;
  });
  console.log([`Bytes of stack with ${build}:`, ...lines].join('\n'));
}
