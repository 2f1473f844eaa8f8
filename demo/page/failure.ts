import type { Analysis, FailureFigure } from 'lattice-kem/analysis';

/** The figure to quote: the bound for the decoder as shipped, where that differs from the paper's. */
export function quotedFailure({ failure, log2Failure, basis }: Analysis): FailureFigure {
  return failure.decoder ?? { log2: log2Failure, basis: basis.log2Failure };
}

const SUPERSCRIPTS = '⁰¹²³⁴⁵⁶⁷⁸⁹';

/** Rounded towards the higher chance, so that a bound stays one. */
export function formatFailure({ log2, basis }: FailureFigure): string {
  if (log2 === -Infinity) return '0';
  const relation = basis === 'bound' ? '≤' : '≈';
  if (log2 > -1) return `${relation} 1`;
  const digits = Array.from(String(Math.floor(-log2)), (digit) => SUPERSCRIPTS[Number(digit)]);
  return `${relation} 2⁻${digits.join('')}`;
}
