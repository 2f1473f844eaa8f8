// Numbers as people type them, or paste them from a paper, for the command and the demo. Text that is
// no number is given back as it came, for the check on the parameters to quote.

/** Thousands that are set apart by a comma, a space, an apostrophe or an underscore. */
const GROUPED = /^[1-9]\d{0,2}([,\s'’_])\d{3}(\1\d{3})*$/;
const POWER_OF_TWO = /^2\^(\d+)$/;
/** From the strongest to the weakest: a comma with no space after it may only group thousands. */
const SEPARATORS = [/,\s+/, /\s+/, /[,\s]+/];

export function readNumber(text: string): number | string {
  const trimmed = text.trim();
  const exponent = POWER_OF_TWO.exec(trimmed)?.[1];
  if (exponent) return 2 ** Number(exponent);
  const number = Number(GROUPED.test(trimmed) ? trimmed.replace(/\D/g, '') : trimmed);
  return trimmed && !Number.isNaN(number) ? number : text;
}

/** Splits at the strongest separator that leaves only numbers, so "22,528, 15,616" holds two. */
export function readNumbers(text: string): (number | string)[] {
  const list = text.replace(/^[\s[(]+/, '').replace(/[\s\]),;]+$/, '');
  if (list.includes(';')) return list.split(';').map(readNumber);
  const readings = SEPARATORS.map((separator) => list.split(separator).map(readNumber));
  const isClean = (reading: unknown[]): boolean =>
    reading.length > 1 && reading.every((item) => typeof item === 'number');
  return readings.find(isClean) ?? (readings.at(-1) as (number | string)[]);
}
