// The channel under load on loopback, beside Node's own TLS 1.3.
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { type KemName, loadKem } from 'lattice-kem';
import { PARTS, type Report } from './channel/parts.js';
import { ServerProcess } from './channel/server-process.js';

const USAGE = `Usage: npm run bench:channel -- [--json] [--quick] [--scheme NAME] [${Object.keys(PARTS).join('] [')}]`;

function readArguments() {
  try {
    const { values, positionals } = parseArgs({
      allowPositionals: true,
      options: {
        json: { type: 'boolean', default: false },
        quick: { type: 'boolean', default: false },
        scheme: { type: 'string', default: 'X-Wing' },
      },
    });
    const unknown = positionals.find((name) => !Object.hasOwn(PARTS, name));
    if (unknown) throw new Error(`There is no part named ${unknown}.`);
    return { ...values, chosen: positionals };
  } catch (error) {
    console.error(`${(error as Error).message}\n${USAGE}`);
    process.exit(2);
  }
}

function print({ title, rows, target }: Report): void {
  const table = [Object.keys(rows[0] ?? {}), ...rows.map((row) => Object.values(row).map(String))];
  const width = (column: number): number =>
    Math.max(...table.map((cells) => cells[column]?.length ?? 0));
  const lines = table.map((cells) =>
    cells
      .map((cell, at) => (at === 0 ? cell.padEnd(width(at)) : cell.padStart(width(at))))
      .join('  '),
  );
  console.log(`\n${title}\n${lines.join('\n')}\n${target.met ? 'Met' : 'MISSED'}: ${target.text}`);
}

const { json, quick, scheme, chosen } = readArguments();
const kem = await loadKem(scheme as KemName);
const machine = {
  node: process.version,
  openssl: process.versions.openssl,
  backend: kem.backend,
  processor: `${cpus().length} × ${cpus()[0]?.model}`,
};
if (!json) {
  console.log(
    `Node ${machine.node}, OpenSSL ${machine.openssl}, ${kem.backend}, ${machine.processor}`,
  );
}

const reports: Record<string, Report> = {};
for (const [name, measure] of Object.entries(PARTS)) {
  if (chosen.length > 0 && !chosen.includes(name)) continue;
  const server = new ServerProcess();
  const progress = (text: string): void => console.error(`[${name}] ${text}`);
  reports[name] = await measure({ server, scheme: kem.name as KemName, quick, progress });
  server.stop();
  if (!json) print(reports[name]);
}
if (json) console.log(JSON.stringify({ machine, ...reports }, null, 2));
