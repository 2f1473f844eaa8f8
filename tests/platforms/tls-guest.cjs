// Runs on an emulated machine. The groups are installed by a worker that has ended, so the addon must
// outlast it. Each group then meets the server named in tls-job.json, and one on this machine.
const { once } = require('node:events');
const { readFileSync, writeFileSync } = require('node:fs');
const { Worker } = require('node:worker_threads');
const { greet, listen } = require('./peer.cjs');

async function main({ certificate, groups, port }) {
  const install = "require('lattice-kem/tls').installTlsGroups({ research: true })";
  await once(new Worker(install, { eval: true }), 'exit');
  const own = await listen(certificate, groups);
  const said = {};
  for (const group of groups) {
    said[group] = [
      await greet(certificate, port, group),
      await greet(certificate, own.address().port, group),
    ];
  }
  own.close();
  writeFileSync(
    'tls-report.json',
    JSON.stringify({ platform: `${process.platform}-${process.arch}`, said }),
  );
}

main(JSON.parse(readFileSync('tls-job.json', 'utf8')));
