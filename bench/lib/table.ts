import { type Summary, spread } from './statistics.js';

/** Pads cells into columns: the first `textColumns` to the left, the figures to the right. */
export function formatTable(rows: readonly (readonly string[])[], textColumns = 1): string {
  const pad = (cell: string, column: number): string => {
    const width = Math.max(...rows.map((row) => row[column]?.length ?? 0));
    return column < textColumns ? cell.padEnd(width) : cell.padStart(width);
  };
  return rows.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}

/** Three significant digits, or all those before the point. */
export function formatNumber(value: number): string {
  return value >= 99.95 ? value.toFixed(0) : value.toPrecision(3);
}

export function formatSummary(summary: Summary | undefined, unit = ''): string {
  if (!summary) return '';
  const percent = `±${(100 * spread(summary)).toFixed(0)}%`;
  return `${formatNumber(summary.median)}${unit} ${percent.padStart(4)}`;
}

export const LEGEND =
  'Medians over interleaved rounds; ± is half the range of the middle half of the rounds.';
