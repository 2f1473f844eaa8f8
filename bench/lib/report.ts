// The exchange benchmark's results as text.
import type { Ratio } from './goals.js';
import { quantile } from './statistics.js';
import type { SchemeResult } from './suite.js';
import { formatNumber, formatSummary, formatTable } from './table.js';

const COLUMNS = ['generate', 'encapsulate', 'prepared', 'decapsulate', 'exchange'] as const;

export function formatScheme({ scheme, rounds, rows }: SchemeResult): string {
  const compared = (['wasm-simd', 'native-avx2'] as const).filter((backend) =>
    rows.some((row) => row.name === backend),
  );
  return formatTable([
    [`${scheme} (µs, ${rounds} rounds)`, ...COLUMNS, ...compared.map((name) => `${name} is`)],
    ...rows.map((row) => [
      row.scheme === scheme ? `  ${row.name}` : `  ${row.name}, ${row.scheme}`,
      ...COLUMNS.map((operation) => formatSummary(row.microseconds[operation])),
      ...compared.map((backend) => formatSummary(row.speedUpOf[backend], 'x')),
    ]),
  ]);
}

const times = (value: number): string => `${formatNumber(value)}x`;
const isShort = ({ value, goal }: Ratio): boolean => goal !== undefined && value < goal;

/** One line for a ratio, or for the same ratio over many schemes. */
function ratioLine(group: readonly Ratio[]): string[] {
  const { label, scheme, value, goal } = group[0] as Ratio;
  const short = group.filter(isShort).length;
  const goals = new Set(group.map((ratio) => times(ratio.goal ?? 0)));
  const goalText = goal === undefined ? '' : `goal ${[...goals].join(' or ')}`;
  if (group.length === 1) {
    const subject = label.startsWith(scheme) ? label : `${scheme} ${label}`;
    return [subject, times(value), goalText, short ? 'SHORT' : ''];
  }
  const values = group.map((ratio) => ratio.value);
  const [least, median, most] = [0, 0.5, 1].map((fraction) => times(quantile(values, fraction)));
  const subject = `${label}: median of ${group.length} schemes, ${least} to ${most}`;
  return [subject, `${median}`, goalText, short ? `${short} SHORT` : ''];
}

export function formatRatios(ratios: readonly Ratio[]): string {
  const labels = new Set(ratios.map(({ label }) => label));
  const groups = [...labels].map((label) => ratios.filter((ratio) => ratio.label === label));
  const shortfalls = groups
    .filter((group) => group.length > 1 && group.some(isShort))
    .map((group) => {
      const list = group.filter(isShort).map(({ scheme, value }) => `${scheme} ${times(value)}`);
      return `Short in ${group[0]?.label}: ${list.join(', ')}`;
    });
  const heading = 'How many times as fast, as the median of the ratios within each round:';
  return [heading, formatTable(groups.map(ratioLine)), ...shortfalls].join('\n');
}
