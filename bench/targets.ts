// Holds the package against its speed targets, and against its last release.
import {
  describeEnvironment,
  environment,
  noticeOnce,
  print,
  runCommand,
  selectParts,
  writeJson,
} from './lib/command.js';
import { LEGEND } from './lib/table.js';
import { formatBreakEven, measureBreakEven } from './targets/break-even.js';
import { loadColumns } from './targets/columns.js';
import { formatRegressions, measureRegressions } from './targets/regressions.js';
import { formatTargets, measureTargets } from './targets/table.js';

const PARTS = ['table', 'schemes', 'precompute'] as const;
const USAGE = `npm run bench:targets -- [part...] [options]
  part           ${PARTS.join(', ')}; the default is all
  --program <file>  mlkem-native in a program that, for each number on a line of its input,
                 does so many ML-KEM-768 exchanges and prints the milliseconds that they took`;

await runCommand(
  USAGE,
  async ({ filters, seconds, json, own }) => {
    const parts = selectParts(filters, PARTS);
    const where = environment();
    print(`${describeEnvironment(where)}\n${LEGEND}`);
    const columns = await loadColumns(noticeOnce());
    const results: Partial<Record<(typeof PARTS)[number], unknown>> = {};
    if (parts.includes('table')) {
      const rows = await measureTargets(columns, seconds ?? 8, own.program);
      print(formatTargets(rows));
      results.table = rows;
    }
    if (parts.includes('schemes')) {
      const comparisons = await measureRegressions(seconds ?? 0.15);
      print(formatRegressions(comparisons));
      results.schemes = comparisons;
    }
    if (parts.includes('precompute')) {
      const rows = await measureBreakEven(columns, seconds ?? 0.5);
      print(formatBreakEven(rows));
      results.precompute = rows;
    }
    writeJson(json, { ...where, ...results });
  },
  ['program'],
);
