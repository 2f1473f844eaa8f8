// `npm start`: serves the demo on loopback.

import { parseArgs } from 'node:util';
import { BACKENDS } from '../src/base/types.js';
import { DEFAULT_PORT, readBackend, readPort, runCommand } from './options.js';
import { startServer } from './server/server.js';

const USAGE = `Usage: npm start -- [options]
  --port <number>   Port to listen on; 0 picks a free one (default: PORT, or ${DEFAULT_PORT})
  --backend <name>  ${BACKENDS.join(', ')} (default: the fastest that works)`;

runCommand(async () => {
  const { values } = parseArgs({
    options: { port: { type: 'string' }, backend: { type: 'string' }, help: { type: 'boolean' } },
  });
  if (values.help) return console.log(USAGE);

  const server = await startServer({
    port: readPort(values.port, 0),
    backend: readBackend(values.backend),
    log: console.log,
  });
  const portOption = server.port === DEFAULT_PORT ? '' : ` -- --port ${server.port}`;
  console.log(`The lattice-kem demo is running. Stop it with Ctrl+C.

  Open             ${server.url}
  Or in a terminal npm run client${portOption}
  Server backend   ${server.backend}
`);
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, server.close);
});
