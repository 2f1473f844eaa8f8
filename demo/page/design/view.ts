import type { Analysis, CustomParameters } from 'lattice-kem/analysis';
import { show } from '../../../src/analysis/fields.js';
import { brokenLimit } from '../../../src/families/limits.js';
import { Banner } from '../banner.js';
import { byId, setText, showProgress } from '../dom.js';
import type { View } from '../tabs.js';
import { JobRunner } from '../worker-client.js';
import { createFields, describeChanges, markField } from './fields.js';
import { describeCount, drawFigures, markOf } from './figures.js';
import { Trail } from './trail.js';

/** The numbers in the form, and what is known of them. An edit replaces the whole object. */
interface Design {
  readonly parameters: CustomParameters;
  analysis?: Analysis;
  /** What went wrong: the numbers cannot be analysed or run, or the worker failed. */
  fault?: 'numbers' | 'worker';
}

export function startDesignView(): View {
  // Nothing may scroll or grow above Run, since the press that ends an edit may be on its way there.
  const banner = new Banner(byId('design-status'), { scrolls: false });
  const form = byId<HTMLFormElement>('design-form');
  const select = byId<HTMLSelectElement>('design-start');
  const fields = createFields(select);
  const trail = new Trail();
  const worker = new JobRunner();
  const analyses = new Map<string, Analysis>();
  let design: Design | undefined;
  /** The count that is running, or is waiting for its analysis. */
  let counting: AbortController | undefined;
  let queue = Promise.resolve();

  /** The worker does one thing at a time. Work on numbers that have since changed is dropped. */
  function enqueue(mine: Design, failureTitle: string, task: () => Promise<void>): void {
    queue = queue
      .then(() => (mine === design ? task() : undefined))
      .catch(({ message }: Error) => {
        if (mine !== design) return;
        const detail = markField(message);
        mine.fault = detail === message ? 'worker' : 'numbers';
        banner.show('bad', failureTitle, detail);
        setCounting(undefined);
      });
  }

  async function analyse(parameters: CustomParameters): Promise<Analysis> {
    const key = JSON.stringify(parameters);
    const analysis = analyses.get(key) ?? (await worker.run('analyze', parameters));
    analyses.set(key, analysis);
    return analysis;
  }

  function setCounting(count: AbortController | undefined): void {
    counting?.abort();
    counting = count;
    byId('design-run').ariaDisabled = String(Boolean(count || design?.fault === 'numbers'));
    byId('design-stop').ariaDisabled = String(!count);
    showProgress('design-progress', 0, count ? 1 : 0);
    setText('design-count', '');
  }

  function showVerdict(mine: Design): void {
    const broken = brokenLimit(mine.parameters);
    if (!broken) {
      banner.show('good', 'Analysed', 'Change a number, or run this set.');
      return;
    }
    const message = `${broken.field} must be ${broken.rule}, got ${show(broken.value)}`;
    banner.show('warning', 'This set has figures, but cannot run', markField(message));
    mine.fault = 'numbers';
    setCounting(undefined);
  }

  function startAnalysis(parameters: CustomParameters): Design {
    const [mine, start] = [{ parameters } as Design, fields.start()];
    design = mine;
    setCounting(undefined);
    markField();
    drawFigures();
    trail.draw();
    banner.show('busy', 'Analysing…', 'A worker is computing the figures.');
    enqueue(mine, 'This set cannot be analysed', async () => {
      const origin = await analyse(start.parameters);
      if (mine !== design) return;
      trail.startFrom(start, origin);
      mine.analysis = await analyse(parameters);
      if (mine !== design) return;
      drawFigures(mine.analysis, origin);
      const changes = describeChanges(start.parameters, parameters);
      if (changes) trail.draw(markOf(changes, mine.analysis));
      showVerdict(mine);
    });
    return mine;
  }

  /** A change that leaves the numbers as they are leaves their figures and their count too. */
  function update(): Design {
    const parameters = fields.read();
    if (design && JSON.stringify(design.parameters) === JSON.stringify(parameters)) return design;
    return startAnalysis(parameters);
  }

  function count(): void {
    let mine = update();
    if (mine.fault === 'numbers') banner.focus();
    if (mine.fault === 'numbers' || counting) return;
    if (mine.fault === 'worker') mine = startAnalysis(mine.parameters);
    const trials = Number(byId<HTMLSelectElement>('design-trials').value);
    const own = new AbortController();
    setCounting(own);
    enqueue(mine, 'The count failed', async () => {
      const { parameters, analysis } = mine;
      if (own.signal.aborted || !analysis) return;
      own.signal.addEventListener('abort', () => worker.stop());
      banner.show('busy', 'Running…', 'A worker is making a fresh key for each exchange.');
      worker.onProgress = (counted) => {
        if (own.signal.aborted) return;
        showProgress('design-progress', counted.trials, trials);
        setText('design-count', describeCount(counted, analysis));
      };
      // The sizes that are shown for a ring are those of its CPA form.
      const set = 'noise' in parameters ? parameters : { ...parameters, form: 'CPA' };
      const counted = await worker.run('count', set, trials);
      if (mine !== design) return;
      banner.show('good', 'Counted', describeCount(counted, analysis));
      if (counting === own) setCounting(undefined);
    });
  }

  function restart(which: 'all' | 'empty'): void {
    trail.clear();
    fields.fill(which);
    startAnalysis(fields.read());
  }

  select.addEventListener('change', () => restart('all'));
  form.addEventListener('change', update);
  form.addEventListener('submit', (event) => event.preventDefault());
  byId('design-run').addEventListener('click', count);
  byId('design-stop').addEventListener('click', () => setCounting(undefined));
  return { form, restored: () => restart('empty') };
}
