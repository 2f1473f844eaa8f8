// Times every scheme through the public API, on each backend and beside other libraries.
import { environment, runCommand, writeJson } from './lib/command.js';
import { nodeCrypto } from './lib/node-crypto-peer.js';
import { portablePeers } from './lib/peers.js';
import { startRun } from './lib/run-log.js';
import { BACKENDS, selectSchemes } from './lib/selection.js';
import { measureScheme } from './lib/suite.js';
import { loadRustPeers } from './rust-peers/load.js';

const USAGE = `npm run bench -- [filter...] [options]
  filter         a scheme's name, a part of some names, or "headline"; the default is "all"`;

await runCommand(USAGE, async ({ filters, seconds, json }) => {
  const schemes = selectSchemes(filters.length > 0 ? filters : ['all']);
  const peers = [...portablePeers(loadRustPeers()), nodeCrypto];
  const log = startRun(environment(), schemes);
  const settings = { backends: BACKENDS, peers, seconds, notice: log.notice };
  for (const scheme of schemes) log.add(await measureScheme(scheme, settings));
  writeJson(json, log.finish());
});
