// Runs in each engine of ../runtimes/engines.test.ts.
import { loadKem } from 'lattice-kem';
import { encapsulateWithCoins } from 'lattice-kem/hazmat';
import { watchSimdForms } from './simd-form.mjs';

export async function allDigests(cases, transcriptDigest, { mayFuse, withScalar }) {
  const watched = watchSimdForms(mayFuse);
  const on = async (backend) => {
    const digests = {};
    for (const [name, inputs] of cases) {
      const kem = await loadKem(name, { backend, allowInsecure: true });
      digests[name] = await transcriptDigest(kem, encapsulateWithCoins, inputs);
    }
    return digests;
  };
  const simd = await on('wasm-simd');
  const forms = [...watched];
  return { simd, forms, scalar: withScalar ? await on('wasm') : undefined };
}
