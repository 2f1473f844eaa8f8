// Draws the README's chart from one run of the benchmark.
import type { Samples } from '../lib/interleave.js';
import { quantile } from '../lib/statistics.js';
import type { Entrant } from './measure.js';

const WIDTH = 760;
const MARGIN = 24;
const BAR_LEFT = 248;
const LONGEST_BAR = 420;
const ROW_HEIGHT = 24;

/** The chart has its own background, since a page's theme need not be the system's. */
const STYLE = `
  text { font: 14px system-ui, -apple-system, "Segoe UI", Helvetica, Arial, sans-serif; fill: #1f2328 }
  .card { fill: #ffffff; stroke: #d1d9e0 }
  .strong { font-weight: 600 }
  .title { font-size: 18px }
  .note { font-size: 13px; fill: #59636e }
  rect.ours { fill: #0b62d6 }
  rect.peer { fill: #8791a0 }
  @media (prefers-color-scheme: dark) {
    text { fill: #f0f6fc }
    .card { fill: #0d1117; stroke: #3d444d }
    .note { fill: #a4adb8 }
    rect.ours { fill: #58a6ff }
    rect.peer { fill: #6b7583 }
  }
`;

interface Bar {
  readonly label: string;
  readonly ours: boolean;
  readonly perSecond: number;
}

export interface Panel {
  readonly scheme: string;
  readonly bars: readonly Bar[];
}

function escapeXml(text: string): string {
  return text.replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function formatRate(perSecond: number): string {
  return perSecond.toLocaleString('en-US', { maximumSignificantDigits: 3 });
}

function labelOf({ name, origin }: Entrant): string {
  if (origin === 'ours') return `lattice-kem, ${name.startsWith('wasm') ? 'WebAssembly' : 'addon'}`;
  return origin === 'rust' ? `${name}, WebAssembly` : name;
}

export function barsOf(entrants: readonly Entrant[], samples: Samples): Bar[] {
  return entrants
    .map((entrant) => ({
      label: labelOf(entrant),
      ours: entrant.origin === 'ours',
      perSecond: 1e6 / quantile(samples(entrant.tasks.exchange), 0.5),
    }))
    .sort((a, b) => b.perSecond - a.perSecond);
}

function text(x: number, y: number, content: string, classes = '', anchor = 'start'): string {
  return `<text x="${x}" y="${y}" class="${classes}" text-anchor="${anchor}">${escapeXml(content)}</text>`;
}

function drawBar({ label, ours, perSecond }: Bar, longest: number, baseline: number): string[] {
  const width = Math.max(1, Math.round((LONGEST_BAR * perSecond) / longest));
  const weight = ours ? 'strong' : '';
  return [
    text(BAR_LEFT - 10, baseline, label, weight, 'end'),
    `<rect x="${BAR_LEFT}" y="${baseline - 13}" width="${width}" height="16" rx="2" class="${ours ? 'ours' : 'peer'}"/>`,
    text(BAR_LEFT + width + 8, baseline, formatRate(perSecond), weight),
  ];
}

export function drawChart(panels: readonly Panel[], where: string): string {
  const title = 'Key exchanges per second';
  const method = 'Generate, encapsulate and decapsulate, one exchange at a time. Longer is better.';
  const shapes = [text(MARGIN, 38, title, 'title strong'), text(MARGIN, 59, method, 'note')];
  let y = 59;
  for (const { scheme, bars } of panels) {
    y += 36;
    shapes.push(text(MARGIN, y, scheme, 'strong'));
    const longest = Math.max(...bars.map(({ perSecond }) => perSecond));
    for (const bar of bars) {
      y += ROW_HEIGHT;
      shapes.push(...drawBar(bar, longest, y));
    }
  }
  y += 36;
  const footer = `Medians in ${where}. Each scheme has its own scale.`;
  shapes.push(text(MARGIN, y, footer, 'note'));

  const height = y + 20;
  const description = panels.map(({ scheme, bars }) => {
    const figures = bars.map(({ label, perSecond }) => `${label}: ${formatRate(perSecond)}`);
    return `${scheme}. ${figures.join('; ')}.`;
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img" aria-labelledby="title" aria-describedby="description">
<title id="title">${title}</title>
<desc id="description">${escapeXml([...description, footer].join(' '))}</desc>
<style>${STYLE}</style>
<rect x="0.5" y="0.5" width="${WIDTH - 1}" height="${height - 1}" rx="8" class="card"/>
${shapes.join('\n')}
</svg>
`;
}
