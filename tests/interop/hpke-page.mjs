// Runs in a browser, for hpke-browsers.test.ts.
import { loadKem } from 'lattice-kem';
import { deriveKeyPair, open, seal } from 'lattice-kem/hpke';
import * as webcrypto from 'lattice-kem/webcrypto';
import { NAMES, runCalls } from '../webcrypto/calls.mjs';

/** Opens a message, and seals its plaintext again. */
async function reseal({ name, backend, ikm, sealed, options }) {
  const kem = await loadKem(name, { backend });
  const { publicKey, secretKey } = deriveKeyPair(kem, Uint8Array.from(ikm));
  const plaintext = await open(kem, secretKey, Uint8Array.from(sealed), options);
  return [...(await seal(kem, publicKey, plaintext, options))];
}

export async function run(messages) {
  const calls = {};
  for (const name of NAMES) calls[name] = await runCalls(webcrypto, name);
  return { calls, resealed: await Promise.all(messages.map(reseal)) };
}
