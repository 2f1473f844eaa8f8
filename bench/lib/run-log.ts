import {
  describeEnvironment,
  type Environment,
  noticeOnce,
  print,
  showProgress,
} from './command.js';
import { keyRatios, type Ratio } from './goals.js';
import { formatRatios, formatScheme } from './report.js';
import type { SchemeResult } from './suite.js';
import { LEGEND } from './table.js';

/** The exchange benchmark in one runtime, as `--json` writes it. */
export interface Run extends Environment {
  readonly notices: readonly string[];
  readonly ratios: readonly Ratio[];
  readonly results: readonly SchemeResult[];
}

export interface RunLog {
  notice(text: string): void;
  add(result: SchemeResult): void;
  finish(): Run;
}

/** Prints the results for `schemes` as they arrive, and gathers them. */
export function startRun(where: Environment, schemes: readonly string[]): RunLog {
  const notices: string[] = [];
  const results: SchemeResult[] = [];
  const announceNext = (): void => {
    const next = schemes[results.length];
    if (next) showProgress(`[${results.length + 1}/${schemes.length}] ${next}`);
  };
  print(`${describeEnvironment(where)}\n${LEGEND}`);
  announceNext();
  return {
    notice: noticeOnce(notices),
    add(result) {
      results.push(result);
      print(formatScheme(result));
      announceNext();
    },
    finish() {
      const ratios = keyRatios(results);
      print(formatRatios(ratios));
      return { ...where, notices, ratios, results };
    },
  };
}
