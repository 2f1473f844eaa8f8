// The Design view's chart: the starting set, and the last few that were made from it.
import type { Analysis } from 'lattice-kem/analysis';
import { Chart, type Mark } from '../chart.js';
import { byId } from '../dom.js';
import { markOf } from './figures.js';
import type { Start } from './starts.js';

const LONGEST_TRAIL = 8;

export class Trail {
  readonly #chart = new Chart(byId('design-chart'), byId('design-readout'));
  #origin: Mark | undefined;
  #tried: Mark[] = [];

  clear(): void {
    this.#origin = undefined;
    this.#tried = [];
    this.draw();
  }

  startFrom({ name, status }: Start, analysis: Analysis): void {
    const label = { text: 'Start', side: -1 } as const;
    this.#origin = { ...markOf(name, analysis), status, tone: 'start', label };
    this.draw();
  }

  /** Only the set that is given here is shown as the user's. The others have all been left behind. */
  draw(yours?: Mark): void {
    const others = this.#tried.filter(({ name }) => name !== yours?.name);
    this.#tried = yours ? [...others, yours].slice(-LONGEST_TRAIL) : others;
    const marks = this.#tried.map(
      (mark): Mark =>
        mark === yours ? { ...mark, tone: 'yours', label: { text: 'Yours', side: 1 } } : mark,
    );
    const origins = this.#origin ? [this.#origin] : [];
    // The axes stay put around the start, so that it is the mark that moves.
    const frame = origins.flatMap(({ bytes, bits }) => [
      { bytes: bytes / 1.5, bits: Math.min(bits - 40, 128) },
      { bytes: bytes * 1.5, bits: Math.max(bits + 40, 128) },
    ]);
    this.#chart.show({ marks: [...origins, ...marks], attacker: 'quantum', frame });
  }
}
