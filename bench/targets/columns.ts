import type * as Package from 'lattice-kem';
import { type Backend, type Kem, type KemName, loadKem } from 'lattice-kem';
import { importOnBuild, runnableBuilds } from '../../scripts/lib/addon-builds.js';
import { importReleased } from '../../scripts/lib/released.js';

const X86_BUILDS = ['avx2', 'avx512vl', 'avx512ifma'] as const;
export const COLUMN_NAMES = ['wasm-simd', ...X86_BUILDS] as const;

/** The SIMD module, or one of the addon's x86 builds. */
export interface Column {
  readonly name: (typeof COLUMN_NAMES)[number];
  load(scheme: KemName): Promise<Kem>;
}

export async function loadColumns(notice: (text: string) => void): Promise<Column[]> {
  const columns: Column[] = [
    { name: 'wasm-simd', load: (scheme) => loadKem(scheme, { backend: 'wasm-simd' }) },
  ];
  for (const name of X86_BUILDS) {
    if (runnableBuilds().includes(name)) {
      const [copy] = await importOnBuild<[typeof Package]>(name, 'lattice-kem');
      columns.push({ name, load: (scheme) => copy.loadKem(scheme, { backend: 'native-avx2' }) });
    } else {
      notice(`This processor cannot run the ${name} build, so its column is unmeasured.`);
    }
  }
  return columns;
}

export async function loadReleased(scheme: KemName, backend: Backend): Promise<Kem> {
  const released = await importReleased<typeof Package>('index');
  return released.loadKem(scheme, { backend, allowInsecure: true });
}
