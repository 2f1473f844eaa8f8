import type { Analysis, CustomParameters } from 'lattice-kem/analysis';
import { Banner } from '../banner.js';
import { Chart, type Mark } from '../chart.js';
import { byId, setText, showProgress } from '../dom.js';
import type { View } from '../tabs.js';
import { JobRunner } from '../worker-client.js';
import { createFields } from './fields.js';
import { describeCount, drawFigures, markOf } from './figures.js';

const LONGEST_TRAIL = 8;

const describe = ({ kind, ...fields }: CustomParameters): string =>
  Object.entries(fields)
    .map(([field, value]) => `${field} ${value}`)
    .join(', ');

export function startDesignView(): View {
  const banner = new Banner(byId('design-status'));
  const chart = new Chart(byId('design-chart'), byId('design-readout'));
  const form = byId<HTMLFormElement>('design-form');
  const select = byId<HTMLSelectElement>('design-start');
  const fields = createFields(select);
  const worker = new JobRunner();
  /** By their parameters, in the order in which they were last shown. */
  const analyses = new Map<string, Analysis>();
  /** Counts changes to the form, so that work on older numbers is never shown. */
  let version = 0;
  let queue = Promise.resolve();
  let counting = false;

  /** Does one thing at a time, and drops it if the numbers have changed meanwhile. */
  function enqueue(failureTitle: string, task: (isCurrent: () => boolean) => Promise<void>): void {
    const mine = version;
    const isCurrent = (): boolean => mine === version;
    queue = queue
      .then(() => (isCurrent() ? task(isCurrent) : undefined))
      .catch(({ message }: Error) => {
        if (isCurrent()) banner.show('bad', failureTitle, message);
      });
  }

  async function analyse(parameters: CustomParameters): Promise<Analysis> {
    const key = describe(parameters);
    const analysis = analyses.get(key) ?? (await worker.run('analyze', parameters));
    analyses.delete(key);
    analyses.set(key, analysis);
    return analysis;
  }

  function plot(name: string, start: Analysis, current: Analysis): void {
    const origin = markOf(name, start, 'start');
    const trail = [...analyses].filter(([, analysis]) => analysis !== start).slice(-LONGEST_TRAIL);
    const marks = trail.map(
      ([key, analysis]): Mark => markOf(key, analysis, analysis === current ? 'yours' : 'tried'),
    );
    // Steady axes, so that it is the mark that moves.
    const frame = [
      { bytes: origin.bytes / 1.5, bits: Math.min(origin.bits - 40, 128) },
      { bytes: origin.bytes * 1.5, bits: Math.max(origin.bits + 40, 128) },
    ];
    chart.show({ marks: [origin, ...marks], attacker: 'quantum', frame });
  }

  function update(): void {
    version++;
    worker.stop();
    setText('design-count', '');
    drawFigures();
    banner.show('busy', 'Analysing…', 'A worker is computing the figures.');
    enqueue('These numbers cannot be analysed', async (isCurrent) => {
      const [{ name, parameters }, chosen] = [fields.start(), fields.current()];
      const [start, current] = [await analyse(parameters), await analyse(chosen)];
      if (!isCurrent()) return;
      drawFigures(current, start);
      plot(name, start, current);
      banner.show('good', 'Analysed', 'Change a number, or run this set.');
    });
  }

  function setCounting(value: boolean): void {
    counting = value;
    byId('design-run').ariaDisabled = String(value);
    byId('design-stop').ariaDisabled = String(!value);
    showProgress('design-progress', 0, Number(value));
  }

  function count(): void {
    if (counting) return;
    setCounting(true);
    enqueue('This set cannot run', async (isCurrent) => {
      const parameters = fields.current();
      const trials = Number(byId<HTMLSelectElement>('design-trials').value);
      const analysis = await analyse(parameters);
      if (!isCurrent()) return;
      banner.show('busy', 'Running…', 'A worker is making a fresh key for each exchange.');
      worker.onProgress = (counted) => {
        showProgress('design-progress', counted.trials, trials);
        if (isCurrent()) setText('design-count', describeCount(counted, analysis));
      };
      const counted = await worker.run('count', parameters, trials);
      if (isCurrent()) banner.show('good', 'Counted', describeCount(counted, analysis));
    });
    queue = queue.then(() => setCounting(false));
  }

  function restart(which: 'all' | 'empty'): void {
    analyses.clear();
    fields.fill(which);
  }

  select.addEventListener('change', () => restart('all'));
  form.addEventListener('change', update);
  form.addEventListener('submit', (event) => event.preventDefault());
  byId('design-run').addEventListener('click', count);
  byId('design-stop').addEventListener('click', () => worker.stop());
  return {
    form,
    restored() {
      restart('empty');
      update();
    },
  };
}
