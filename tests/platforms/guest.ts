// Runs on an emulated machine, beside the installed package: reads job.json, and writes report.json.
import { readFileSync, writeFileSync } from 'node:fs';
import { loadKem } from 'lattice-kem';
import { encapsulateWithCoins } from 'lattice-kem/hazmat';
import { roundInputs, transcriptDigest } from '../support/transcript.js';

const job = JSON.parse(readFileSync('job.json', 'utf8'));
const report = { platform: `${process.platform}-${process.arch}`, builds: [], backends: [] };

const { dlopen } = process;
process.dlopen = (module, path) => {
  dlopen(module, path);
  report.builds = Object.keys(module.exports);
  if (job.build) module.exports = { [job.build]: module.exports[job.build] };
};

async function load(name: string) {
  const kem = await loadKem(name, { backend: job.backend, allowInsecure: true });
  if (!report.backends.includes(kem.backend)) report.backends.push(kem.backend);
  return kem;
}

report.digests = {};
for (const [name, rounds] of job.rounds) {
  const kem = await load(name);
  const inputs = roundInputs(kem, rounds);
  report.digests[name] = await transcriptDigest(kem, encapsulateWithCoins, inputs);
}

writeFileSync('report.json', JSON.stringify(report));
