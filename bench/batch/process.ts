// Runs one part of the subject `batch` on the cores that this process was given.
import { NATIVE_BACKEND, withBuild } from '../../scripts/lib/addon-builds.js';
import { libraryIn } from '../lib/libraries.js';
import { type Build, loadOn } from '../lib/subject.js';
import { type Job, measurePart } from './parts.js';

const job: Job = JSON.parse(process.argv[2] as string);
const builds: Build[] = [];
for (const { name, backend, folders } of job.builds) {
  const [ours, other] = [await libraryIn(folders[0]), await libraryIn(folders[1])];
  const build = { name, backend, ours, other };
  builds.push(build);
  for (const library of backend === NATIVE_BACKEND ? [ours, other] : []) {
    await withBuild(name, () => loadOn(build, 'ML-KEM-768', library));
  }
}
console.log(JSON.stringify(await measurePart(job, builds)));
