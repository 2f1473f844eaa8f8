import { families } from '../../common/families.js';
import { Banner } from '../banner.js';
import { type Attacker, Chart } from '../chart.js';
import { byId, html, setChoice, setText, showProgress } from '../dom.js';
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
  let measurement: Measurement | undefined;
  let working = false;

  const choice = (name: string) => String(new FormData(form).get(name));

  function shownRows(): Row[] {
    const chosen = new FormData(form).getAll('family');
    return rows.filter(({ family }) => chosen.includes(family.id));
  }

  const unmeasured = ({ done }: Measurement): Row[] => shownRows().filter((row) => !done.has(row));

  function draw(): void {
    const shown = shownRows();
    const attacker = choice('attacker') as Attacker;
    const zoom = { factor: 2 ** Number(choice('zoom')), name: choice('at') };
    chart.show({ marks: marksOf(shown, attacker), attacker, zoom });
    showTable(shown);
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

  function endMeasuring(): void {
    if (!measurement) return;
    const [first] = measurement.done;
    const { size } = measurement.done;
    const backend = first ? ` on ${first.timing?.backend}` : '';
    const total = size + unmeasured(measurement).length;
    setText('measure-status', `Measured ${size} of ${total}${backend}.`);
    measurement = undefined;
  }

  /** Does one job, if any is left. Analysis waits for a measurement, which it would disturb. */
  async function advance(): Promise<boolean> {
    const [untimed] = measurement && !measurement.stopped ? unmeasured(measurement) : [];
    if (untimed) {
      untimed.timing = await worker.run('measure', untimed.scheme.name);
      measurement?.done.add(untimed);
      return true;
    }
    endMeasuring();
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
      endMeasuring();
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
    setText('measure-status', 'Measuring the schemes that are shown, in a worker…');
    work();
  });
  byId('measure-stop').addEventListener('click', () => {
    if (measurement) measurement.stopped = true;
  });
  return { form, restored: work };
}
