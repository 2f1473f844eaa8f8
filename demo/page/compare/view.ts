import { families } from '../../common/families.js';
import { Banner } from '../banner.js';
import { type Attacker, Chart } from '../chart.js';
import { byId, html, setChoice, showProgress } from '../dom.js';
import type { View } from '../tabs.js';
import { JobRunner } from '../worker-client.js';
import { createRows, marksOf, type Row } from './rows.js';
import { createTable } from './table.js';

/** One press of Measure. Earlier times stay in the table until new ones replace them. */
interface Measurement {
  done: Set<Row>;
  stopped: boolean;
}

export function startCompareView(): View {
  const rows = createRows();
  const banner = new Banner(byId('compare-status'));
  const chart = new Chart(byId('chart'), byId('chart-readout'));
  const form = byId<HTMLFormElement>('filters');
  const showTable = createTable(byId('figures'), byId<HTMLInputElement>('sort'));
  const worker = new JobRunner();
  const status = byId('measure-status');
  const method = status.textContent;
  let measurement: Measurement | undefined;
  let working = false;

  const choice = (name: string) => String(new FormData(form).get(name));

  function shownRows(): Row[] {
    const chosen = new FormData(form).getAll('family');
    return rows.filter(({ family }) => chosen.includes(family.id));
  }

  const unmeasured = ({ done }: Measurement): Row[] => shownRows().filter((row) => !done.has(row));

  /** Counts the rows that are shown now, whichever press of Measure timed them. */
  function describeMeasuring(shown: readonly Row[]): void {
    const timed = shown.flatMap((row) => row.timing ?? []);
    const count = timed[0] && `Measured ${timed.length} of ${shown.length} on ${timed[0].backend}.`;
    const text = measurement ? 'Measuring the schemes that are shown, in a worker…' : count;
    // Writing the same text again would have a screen reader repeat it.
    if (status.textContent !== (text ?? method)) status.textContent = text ?? method;
  }

  function draw(): void {
    const shown = shownRows();
    const attacker = choice('attacker') as Attacker;
    const marks = marksOf(shown, attacker);
    const picked = marks.find(({ name }) => name.toLowerCase() === choice('at').toLowerCase());
    chart.show({ marks, attacker, picked: picked?.name ?? '', zoom: 2 ** Number(choice('zoom')) });
    showTable(shown);
    describeMeasuring(shown);
    showProgress('analysis-progress', shown.filter((row) => row.analysis).length, shown.length);
    const done = measurement?.done.size ?? 0;
    showProgress(
      'measure-progress',
      done,
      done + (measurement ? unmeasured(measurement).length : 0),
    );
    // Not `disabled`, which would take the keyboard's focus away.
    byId('measure').ariaDisabled = String(measurement !== undefined || shown.length === 0);
    byId('measure-stop').ariaDisabled = String(measurement === undefined);
  }

  /** Does one job, if any is left. Analysis waits for a measurement, which it would disturb. */
  async function advance(): Promise<boolean> {
    const [untimed] = measurement && !measurement.stopped ? unmeasured(measurement) : [];
    if (untimed) {
      untimed.timing = await worker.run('measure', untimed.scheme.name);
      measurement?.done.add(untimed);
      return true;
    }
    measurement = undefined;
    const next = shownRows().find((row) => !row.analysis);
    if (next) next.analysis = await worker.run('analyze', next.scheme.name);
    return next !== undefined;
  }

  async function work(): Promise<void> {
    draw();
    if (working) return;
    working = true;
    if (shownRows().some((row) => !row.analysis)) {
      banner.show('busy', 'Analysing…', 'A worker is computing each estimate from its parameters.');
    }
    try {
      while (await advance()) draw();
      banner.show('good', 'Analysis complete', 'Every figure was computed in this browser.');
    } catch (error) {
      measurement = undefined;
      const retry = { label: 'Try again', run: work };
      banner.show('bad', 'The comparison stopped', (error as Error).message, retry);
    }
    working = false;
    draw();
  }

  for (const { id, label } of families) {
    const box = html('input', { type: 'checkbox', name: 'family', value: id, checked: '' });
    byId('families').append(html('label', { class: `chip ${id}` }, box, label));
  }
  chart.onPick = (name) => setChoice(byId('zoom-centre'), name);
  form.addEventListener('change', work);
  byId('zoom').addEventListener('input', draw);
  byId('measure').addEventListener('click', () => {
    if (byId('measure').ariaDisabled === 'true') return;
    measurement = { done: new Set(), stopped: false };
    work();
  });
  byId('measure-stop').addEventListener('click', () => {
    if (measurement) measurement.stopped = true;
  });
  return { form, restored: work };
}
