// schemes and analyze.
import { type KemName, schemes as named } from '../entries/index.js';
import { formatsOf } from '../keys/algorithms.js';
import type { Command } from './command.js';
import { print, printJson } from './files.js';
import { table } from './table.js';

export const schemes: Command = {
  options: ['json'],
  run({ json }) {
    const list = named.map((scheme) => ({ ...scheme, formats: formatsOf(scheme) }));
    if (json) return printJson(list);
    const rows = list.map(({ name, status, lengths, formats }) => [
      name,
      status,
      lengths.publicKey,
      lengths.ciphertext,
      formats.join(' ') || 'none: single-use',
    ]);
    return print(table([['scheme', 'status', 'public key', 'ciphertext', 'key files'], ...rows]));
  },
};

export const analyze: Command = {
  options: ['json'],
  operand: 'NAME',
  async run({ json }, name) {
    const analysis = (await import('../entries/analysis.js')).analyze(name as KemName);
    if (json) return printJson(analysis);
    const { sizes, basis, latticePart, log2Failure, classicalBits, quantumBits } = analysis;
    return print(
      table([
        ['scheme', `${analysis.name}`],
        ['public key', `${sizes.publicKey} bytes`],
        ['ciphertext', `${sizes.ciphertext} bytes`],
        ['shared secret', `${sizes.sharedSecret} bytes`],
        ...(latticePart ? [['figures for', latticePart]] : []),
        ['failure', `2^${log2Failure.toFixed(1)} (${basis.log2Failure})`],
        ['classical attack', `2^${classicalBits.toFixed(1)} (core-SVP ${basis.classicalBits})`],
        ['quantum attack', `2^${quantumBits.toFixed(1)} (core-SVP ${basis.quantumBits})`],
      ]),
    );
  },
};
