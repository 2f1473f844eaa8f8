import type { Samples, Task } from './interleave.js';
import { ratioByRound, type Summary, spread, summarize } from './statistics.js';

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

/** A task's microseconds per repetition. An absent task gives an empty cell. */
export function formatTime(samples: Samples, task: Task | undefined): string {
  return formatSummary(task && summarize(samples(task)));
}

/** How many times as fast a task is as a rival. */
export function formatSpeedUp(
  samples: Samples,
  task: Task | undefined,
  rival: Task | undefined,
): string {
  if (!task || !rival || task === rival) return '';
  return formatSummary(ratioByRound(samples(rival), samples(task)), 'x');
}
