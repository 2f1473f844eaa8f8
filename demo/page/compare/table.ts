// The comparison's figures, in a table that sorts by any column.
import { formatCount, formatTime } from '../../common/format.js';
import { html } from '../dom.js';
import type { Row } from './rows.js';

interface Column {
  title: string;
  value(row: Row): number | undefined;
  format(value: number, row: Row): Node | string;
}

function formatBits(bits: number): string {
  return String(Math.floor(bits));
}

function formatFailure(log2: number, { analysis }: Row): Node {
  const relation = analysis?.basis.log2Failure === 'bound' ? '≤' : '≈';
  return html('span', {}, `${relation} 2`, html('sup', {}, `−${Math.floor(-log2)}`));
}

const COLUMNS: readonly Column[] = [
  { title: 'Exchange time', value: (row) => row.timing?.milliseconds, format: formatTime },
  { title: 'Bytes', value: (row) => row.bytes, format: formatCount },
  { title: 'Quantum bits', value: (row) => row.analysis?.quantumBits, format: formatBits },
  { title: 'Classical bits', value: (row) => row.analysis?.classicalBits, format: formatBits },
  { title: 'Failure rate', value: (row) => row.analysis?.log2Failure, format: formatFailure },
];

function tableRow(row: Row): HTMLElement {
  const { name, status } = row.scheme;
  const cells = COLUMNS.map(({ value, format }) => {
    const figure = value(row);
    return html('td', {}, figure === undefined ? '–' : format(figure, row));
  });
  return html(
    'tr',
    {},
    html('th', { scope: 'row', class: row.family.id }, name),
    ...cells,
    html('td', {}, html('span', { class: `badge ${status}` }, status)),
  );
}

/** Returns the function that fills the table. */
export function createTable(table: HTMLTableElement): (rows: readonly Row[]) => void {
  let shown: readonly Row[] = [];
  let order: { column: Column; sign: number } | undefined;

  function compare(a: Row, b: Row): number {
    if (!order) return 0;
    const [first, second] = [a, b].map(order.column.value);
    if (first !== undefined && second !== undefined) return order.sign * (first - second);
    return Number(first === undefined) - Number(second === undefined);
  }

  function show(rows: readonly Row[]): void {
    shown = rows;
    body.replaceChildren(...rows.toSorted(compare).map(tableRow));
  }

  const headings = COLUMNS.map((column) => {
    const button = html('button', { type: 'button' }, column.title);
    const heading = html('th', { scope: 'col' }, button);
    button.addEventListener('click', () => {
      order = { column, sign: order?.column === column ? -order.sign : 1 };
      table.querySelector('[aria-sort]')?.removeAttribute('aria-sort');
      heading.setAttribute('aria-sort', order.sign > 0 ? 'ascending' : 'descending');
      show(shown);
    });
    return heading;
  });
  const plain = (title: string): HTMLElement => html('th', { scope: 'col' }, title);
  table.createTHead().append(html('tr', {}, plain('Scheme'), ...headings, plain('Status')));
  const body = table.createTBody();
  return show;
}
