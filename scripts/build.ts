// Builds all that a clone needs to run, with no C compiler: dist/ and prebuilds/.
// It prints to standard error only, because `npm pack --json` shares its standard output.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { addonPath, shippedPath, TARGET_NAMES, type TargetName } from './lib/addon-targets.js';
import { writeAtomically } from './lib/compile.js';
import { buildDist } from './lib/dist.js';

/** Replaces the file rather than its contents, which a running process may have mapped. */
async function shipAddon(target: TargetName): Promise<void> {
  const [bytes, path] = [readFileSync(addonPath(target)), shippedPath(target)];
  const digest = createHash('sha256').update(bytes).digest('hex');
  await writeAtomically(path, (temporary) => writeFile(temporary, bytes));
  await writeFile(`${path}.sha256`, `${digest}  ${basename(path)}\n`);
}

await Promise.all([buildDist(), ...TARGET_NAMES.map(shipAddon)]);
