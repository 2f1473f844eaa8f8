// What the Design view says of a set: its figures beside the start's, its mark, and its count.
import type { Analysis } from 'lattice-kem/analysis';
import { formatBytes, formatCount, formatTime } from '../../common/format.js';
import type { Mark } from '../chart.js';
import { byId, html } from '../dom.js';
import { formatFailure, quotedFailure } from '../failure.js';
import type { Count } from '../jobs.js';

const bytesOf = ({ sizes }: Analysis): number => sizes.publicKey + sizes.ciphertext;

/** The sharpest figure counts wrong positions, of which one failed exchange may have several. */
function predictedRate({ failure, log2Failure }: Analysis): number {
  return -Math.expm1(-(2 ** (failure.saddlepoint?.log2 ?? log2Failure)));
}

/** A bound says little of a set that fails often, so that gets the prediction. */
function failureOf(analysis: Analysis): string {
  const rate = predictedRate(analysis);
  if (rate < 0.001) return formatFailure(quotedFailure(analysis));
  return `≈ ${rate.toLocaleString('en-US', { style: 'percent', maximumSignificantDigits: 2 })}`;
}

const FIGURES: [title: string, show: (analysis: Analysis) => string][] = [
  ['Size', (analysis) => formatBytes(bytesOf(analysis))],
  ['Quantum security', ({ quantumBits }) => `${Math.floor(quantumBits)} bits`],
  ['Classical security', ({ classicalBits }) => `${Math.floor(classicalBits)} bits`],
  ['Failure rate', failureOf],
];

/** With no analyses, shows that there are no figures, so that old ones do not pass for them. */
export function drawFigures(current?: Analysis, start?: Analysis): void {
  const tiles = FIGURES.map(([title, show]) => {
    const [now, before] = [current ? show(current) : '–', start && show(start)];
    const change = before && before !== now ? html('small', {}, `from ${before}`) : '';
    return html('div', {}, html('dt', {}, title), html('dd', {}, html('b', {}, now), ' ', change));
  });
  byId('design-figures').replaceChildren(...tiles);
}

export function markOf(name: string, analysis: Analysis, role: 'start' | 'tried' | 'yours'): Mark {
  const failure = failureOf(analysis);
  const labels = {
    start: { text: `${name}: fails ${failure}`, side: -1 },
    yours: { text: `Yours: fails ${failure}`, side: 1 },
    tried: undefined,
  } as const;
  return {
    name,
    status: role === 'start' ? 'research' : 'insecure',
    tone: role,
    bytes: bytesOf(analysis),
    bits: analysis.quantumBits,
    label: labels[role],
    note: `Failure rate ${failure}.`,
  };
}

export function describeCount(count: Count, analysis: Analysis): string {
  const { trials, failures, milliseconds, backend } = count;
  if (trials === 0) return 'No exchange was run.';
  const expected = trials * predictedRate(analysis);
  const figure = expected.toLocaleString('en-US', { maximumSignificantDigits: 2 });
  const prediction = expected < 0.01 ? 'none' : `about ${figure}`;
  const speed = `Each took ${formatTime(milliseconds / trials)} on ${backend}.`;
  return `${formatCount(failures)} of ${formatCount(trials)} exchanges failed; the analysis predicts ${prediction}. ${speed}`;
}
