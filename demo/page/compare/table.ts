// The comparison's figures, in a table that sorts by any column.
import { formatCount, formatTime } from '../../common/format.js';
import { html, setChoice } from '../dom.js';
import { formatFailure, quotedFailure } from '../failure.js';
import type { Row } from './rows.js';

interface Column {
  /** Its name in the address. */
  id: string;
  title: string;
  value(row: Row): number | undefined;
  format(value: number, row: Row): string;
}

const formatBits = (bits: number): string => String(Math.floor(bits));

const COLUMNS: readonly Column[] = [
  {
    id: 'time',
    title: 'Exchange time',
    value: (row) => row.timing?.milliseconds,
    format: formatTime,
  },
  { id: 'bytes', title: 'Bytes', value: (row) => row.bytes, format: formatCount },
  {
    id: 'quantum',
    title: 'Quantum bits',
    value: (row) => row.analysis?.quantumBits,
    format: formatBits,
  },
  {
    id: 'classical',
    title: 'Classical bits',
    value: (row) => row.analysis?.classicalBits,
    format: formatBits,
  },
  {
    id: 'failure',
    title: 'Failure rate',
    value: ({ analysis }) => analysis && quotedFailure(analysis).log2,
    format: (_, { analysis }) => (analysis ? formatFailure(quotedFailure(analysis)) : ''),
  },
];

function tableRow(row: Row): HTMLElement {
  const { name, status } = row.scheme;
  const cells = COLUMNS.map(({ title, value, format }) => {
    const figure = value(row);
    return html('td', { 'data-title': title }, figure === undefined ? '–' : format(figure, row));
  });
  const caution = row.caution && html('small', { class: 'caution' }, row.caution);
  return html(
    'tr',
    {},
    html('th', { scope: 'row', class: row.family.id }, name),
    ...cells,
    html('td', {}, html('span', { class: `badge ${status}` }, status), caution),
  );
}

/**
 * Returns the function that fills the table. `sort` holds the id of the column to sort by, after a
 * minus for descending order.
 */
export function createTable(
  table: HTMLTableElement,
  sort: HTMLInputElement,
): (rows: readonly Row[]) => void {
  const headings = COLUMNS.map(({ id, title }) => {
    const button = html('button', { type: 'button' }, title);
    button.addEventListener('click', () => setChoice(sort, sort.value === id ? `-${id}` : id));
    return html('th', { scope: 'col' }, button);
  });
  const plain = (title: string): HTMLElement => html('th', { scope: 'col', class: 'plain' }, title);
  table.createTHead().append(html('tr', {}, plain('Scheme'), ...headings, plain('Status')));
  const body = table.createTBody();

  let lastOrder = sort.value;

  return (rows) => {
    if (sort.value !== lastOrder) table.parentElement?.scrollTo(0, 0);
    lastOrder = sort.value;
    const sign = sort.value.startsWith('-') ? -1 : 1;
    const column = COLUMNS.find(({ id }) => [id, `-${id}`].includes(sort.value));
    for (const [index, heading] of headings.entries()) {
      const direction = sign > 0 ? 'ascending' : 'descending';
      heading.ariaSort = COLUMNS[index] === column ? direction : null;
    }
    function compare(a: Row, b: Row): number {
      const [first, second] = [column?.value(a), column?.value(b)];
      if (first !== undefined && second !== undefined) return sign * (first - second);
      return Number(first === undefined) - Number(second === undefined);
    }
    body.replaceChildren(...rows.toSorted(compare).map(tableRow));
  };
}
