import { families } from '../../common/families.js';
import { Banner } from '../banner.js';
import { byId, html, setText } from '../dom.js';
import { type Attacker, Chart } from './chart.js';
import { createRows, type Row } from './rows.js';
import { createTable } from './table.js';
import { runJob } from './worker-client.js';

function showProgress(id: string, done: number, total: number): void {
  const bar = byId<HTMLProgressElement>(id);
  bar.hidden = done === total;
  bar.max = total || 1;
  bar.value = done;
}

export function startCompareView(): void {
  const rows = createRows();
  const banner = new Banner(byId('compare-status'));
  const chart = new Chart(byId('chart'), byId('chart-readout'));
  const showTable = createTable(byId('figures'));
  const filters = byId<HTMLFormElement>('filters');
  /** The rows of the measurement under way, if there is one. */
  let measuring: Row[] = [];
  let working = false;

  function shownRows(): Row[] {
    const chosen = new FormData(filters).getAll('family');
    return rows.filter(({ family }) => chosen.includes(family.id));
  }

  function draw(): void {
    const shown = shownRows();
    chart.show(shown, new FormData(filters).get('attacker') as Attacker);
    showTable(shown);
    showProgress('analysis-progress', shown.filter((row) => row.analysis).length, shown.length);
    showProgress(
      'measure-progress',
      measuring.filter((row) => row.timing).length,
      measuring.length,
    );
    setText('measure', measuring.length > 0 ? 'Stop measuring' : 'Measure on this device');
    byId<HTMLButtonElement>('measure').disabled = shown.length + measuring.length === 0;
  }

  function endMeasuring(): void {
    const timings = measuring.flatMap(({ timing }) => timing ?? []);
    const backend = timings[0] ? ` on ${timings[0].backend}` : '';
    setText('measure-status', `Measured ${timings.length} of ${measuring.length}${backend}.`);
    measuring = [];
  }

  /** Does one job, if any is left. Analysis waits for a measurement, which it would disturb. */
  async function advance(): Promise<boolean> {
    const untimed = measuring.find((row) => !row.timing);
    if (untimed) {
      untimed.timing = await runJob({ task: 'measure', name: untimed.scheme.name });
      return true;
    }
    if (measuring.length > 0) endMeasuring();
    const next = shownRows().find((row) => !row.analysis);
    if (next) next.analysis = await runJob({ task: 'analyze', name: next.scheme.name });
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
      if (measuring.length > 0) endMeasuring();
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
  filters.addEventListener('change', work);
  byId('measure').addEventListener('click', () => {
    if (measuring.length > 0) endMeasuring();
    else {
      measuring = shownRows();
      for (const row of measuring) row.timing = undefined;
      setText('measure-status', `Measuring ${measuring.length} schemes in a worker…`);
    }
    work();
  });
  work();
}
