/** Lines of columns, with numbers set to the right. */
export function table(rows: readonly (readonly (string | number | boolean)[])[]): string {
  const width = (column: number) => Math.max(...rows.map((row) => `${row[column]}`.length));
  const lines = rows.map((row) =>
    row.map((cell, column) =>
      `${cell}`[typeof cell === 'number' ? 'padStart' : 'padEnd'](width(column)),
    ),
  );
  return lines.map((cells) => `${cells.join('  ').trimEnd()}\n`).join('');
}
