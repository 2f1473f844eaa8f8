import { basename } from 'node:path';
import { build } from 'esbuild';
import { fromRoot } from '../../scripts/lib/paths.js';
import { type Browser, runPage } from '../browser/run.js';

const pageFor = (module: string, name: string): string => `
  import { ${name} as call } from './${module}';
  const endpoint = location.pathname + '/job';
  const post = (message) => fetch(endpoint, { method: 'POST', body: JSON.stringify(message) });
  try {
    await post({ kind: 'result', result: await call(await (await fetch(endpoint)).json()) });
    await post({ kind: 'done' });
  } catch (error) {
    await post({ kind: 'failure', text: String(error) });
  }`;

/** Calls an export of a module of this repository in a page. Its argument and result are JSON. */
export async function callInBrowser<Result>(
  browser: Browser,
  module: string,
  name: string,
  argument: unknown,
): Promise<Result> {
  const { outputFiles } = await build({
    stdin: { contents: pageFor(module, name), resolveDir: fromRoot() },
    entryNames: 'page',
    outdir: 'out',
    format: 'esm',
    bundle: true,
    splitting: true,
    write: false,
  });
  const scripts = new Map(
    outputFiles.map(({ path, contents }) => [`/${basename(path)}`, contents]),
  );
  let result: Result | undefined;
  await runPage<Result>(browser, scripts, argument, (report) => {
    if (report.kind === 'result') result = report.result;
  });
  return result as Result;
}
