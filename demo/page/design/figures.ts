// What the Design view says of a set: its figures beside the start's, its mark, and its count.
import type { Analysis, FailureFigure } from 'lattice-kem/analysis';
import { formatBytes, formatCount, formatTime } from '../../common/format.js';
import type { Mark } from '../chart.js';
import { byId, html } from '../dom.js';
import { formatFailure, quotedFailure } from '../failure.js';
import type { Count } from '../jobs.js';

const bytesOf = ({ sizes }: Analysis): number => sizes.publicKey + sizes.ciphertext;

/** Where a figure is exact, it is a sum over the key's positions, and so bounds the chance of any. */
function failureBound(analysis: Analysis): string {
  return formatFailure({ log2: quotedFailure(analysis).log2, basis: 'bound' });
}

function expectedRate({ failure: { saddlepoint } }: Analysis): string {
  if (!saddlepoint) return 'unknown';
  const rate = 2 ** saddlepoint.log2;
  if (rate < 0.001) return formatFailure(saddlepoint);
  return `≈ ${rate.toLocaleString('en-US', { style: 'percent', maximumSignificantDigits: 2 })}`;
}

const FIGURES: [title: string, show: (analysis: Analysis) => string][] = [
  ['Size', (analysis) => formatBytes(bytesOf(analysis))],
  ['Quantum security', ({ quantumBits }) => `${Math.floor(quantumBits)} bits`],
  ['Classical security', ({ classicalBits }) => `${Math.floor(classicalBits)} bits`],
  // Two tiles, since a figure that changed from one to the other would move against the noise.
  ['Failure bound', failureBound],
  ['Expected to fail', expectedRate],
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

/** The mark of a set that was tried. The start and the current set add a tone and a label to it. */
export function markOf(name: string, analysis: Analysis): Mark {
  return {
    name,
    status: 'insecure',
    tone: 'tried',
    bytes: bytesOf(analysis),
    bits: analysis.quantumBits,
    note: `Failure bound ${failureBound(analysis)}, expected to fail ${expectedRate(analysis)}.`,
  };
}

export function describeCount(count: Count, analysis: Analysis): string {
  const { trials, failures, milliseconds, backend } = count;
  if (trials === 0) return 'No exchange was run.';
  const expected = trials * 2 ** (analysis.failure.saddlepoint as FailureFigure).log2;
  const maximumSignificantDigits = expected < 100 ? 2 : 3;
  const figure = expected.toLocaleString('en-US', { maximumSignificantDigits });
  const prediction = expected < 0.01 ? 'none' : `about ${figure}`;
  const speed = `Each took ${formatTime(milliseconds / trials)} on ${backend}.`;
  return `${formatCount(failures)} of ${formatCount(trials)} exchanges failed; the analysis predicts ${prediction}. ${speed}`;
}
